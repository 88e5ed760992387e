// Package redact takes what is private out of results and messages, which end up in CI logs and releases.
//
// Three things are private: secrets from the environment, home folders, and text from players' saves.
// Each can come by any route, the game's own output among them. So they are looked for in the
// finished result, and not kept out at each place that writes a message.
package redact

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// A Redactor knows what is private. Once it has been told all that, it is safe for concurrent use.
type Redactor struct {
	// Reading bounds what is read of a save whose format is not given.
	Reading limit.Limits

	secrets secrets
	home    home
	// files gives players' saves other names, as their own may be the player's.
	files [][2]string
	// players holds the text of their saves, and public the words that are the game's or our own.
	players dictionary
	public  map[string]bool
	// likelyPublic holds the words of inferred fields' names. Few samples make a field of a map's key, which may be a player's name.
	likelyPublic map[string]bool
	// hasPlayers means that any save, even a generated one, may hold a player's text.
	hasPlayers bool
}

// New returns a redactor that knows this process's environment, and no player's text.
func New() *Redactor {
	r := &Redactor{home: newHome(), public: ownWords(), likelyPublic: map[string]bool{}}
	r.AddVariables(os.Environ())
	return r
}

// Text redacts a message.
func (r *Redactor) Text(text string) string { return r.newScope().text(text) }

// names redacts text that is the project's own, such as a file's name. A word there is not a player's because some save has it too.
func (r *Redactor) names(text string) string {
	text = r.home.hide(r.secrets.hide(text))
	for _, file := range r.files {
		text = strings.ReplaceAll(text, file[0], file[1])
	}
	return text
}

// A scope is one finding or message. In it each hidden text has one number, so that a swap or a new order still shows.
type scope struct {
	*Redactor
	// shown holds the texts that show the fault, folded.
	shown   []string
	numbers map[string]int
}

func (r *Redactor) newScope() *scope { return &scope{Redactor: r, numbers: map[string]int{}} }

var (
	address = regexp.MustCompile(`[\pL\d][\pL\d._%+-]*@(?:\pL[\pL\d-]*\.)+\pL{2,}`)
	// stackFrame matches a frame of Go, of Python with its line of source, of Lua, and of .NET, Java, JavaScript, Rust and Godot.
	stackFrame = regexp.MustCompile(`(?m)^(?:\S+(?:\(.*\))?\n\s+\S.*\.go:\d+.*|\s*File ".*", line \d+.*(?:\n {4}.*)?|\s+\S+:\d+: in .*|\s+at:? \S+.*[(:].*)$`)
)

func (s *scope) text(text string) string {
	text = s.names(text)
	frames := stackFrame.FindAllStringIndex(text, -1)
	spans := slices.DeleteFunc(append(addressesIn(text), s.players.find(text, s.isPublic)...), func(found span) bool {
		inFrame := slices.ContainsFunc(frames, func(frame []int) bool { return frame[0] <= found.from && found.to <= frame[1] })
		return inFrame || s.isShown(text[found.from:found.to])
	})
	return replace(text, spans, s.marker)
}

// addressesIn finds email addresses, which are private even if no save that we can read has them.
func addressesIn(text string) (spans []span) {
	for _, match := range address.FindAllStringIndex(text, -1) {
		if !strings.HasPrefix(text[match[0]:], "git@") {
			spans = append(spans, span{match[0], match[1]})
		}
	}
	return spans
}

func (s *scope) isShown(text string) bool {
	part := key(text)
	return slices.ContainsFunc(s.shown, func(shown string) bool { return strings.Contains(shown, part) })
}

func (s *scope) marker(hidden string) string {
	same := key(hidden)
	if s.numbers[same] == 0 {
		s.numbers[same] = len(s.numbers) + 1
	}
	return fmt.Sprintf("[text %d]", s.numbers[same])
}

// A span is a part of a text, in bytes.
type span struct{ from, to int }

// replace puts a marker in the place of each span. Those that overlap count as one.
func replace(text string, spans []span, marker func(hidden string) string) string {
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	var out strings.Builder
	done := 0
	for len(spans) > 0 {
		whole := spans[0]
		for len(spans) > 0 && spans[0].from < whole.to {
			whole.to = max(whole.to, spans[0].to)
			spans = spans[1:]
		}
		out.WriteString(text[done:whole.from])
		out.WriteString(marker(text[whole.from:whole.to]))
		done = whole.to
	}
	return out.String() + text[done:]
}

// Fields are told apart by name, in whichever result they are. One that is not listed is redacted in full.
var (
	// identifiers are what scripts and later commands go by.
	identifiers = strings.Fields("ID Rule Severity Status Fate Outcome Verdict Kind Version Versions AlsoVersions Parent Only Shards Check Key Finding Commit Base Date")
	// projectsOwn name the project's files, or are its developers' words or ours.
	projectsOwn = strings.Fields("Config Baseline Since Refs Submodules Corpus Folder Source Input Replay Fix Waiver Subject Target Name Code Gives Add Note Why")
	patterns    = strings.Fields("Path AlsoPaths FoundAt To WentTo")
)

// Value redacts in place the result of any command, or a finding, that it is given a pointer to.
func (r *Redactor) Value(result any) { r.newScope().walk(reflect.ValueOf(result), "") }

// Copy returns a finding, redacted, and leaves that as it is.
func (r *Redactor) Copy(f finding.Finding) finding.Finding {
	f.Needs, f.Steps, f.AlsoPaths = slices.Clone(f.Needs), slices.Clone(f.Steps), slices.Clone(f.AlsoPaths)
	r.Value(&f)
	return f
}

// Message returns a finding's message, redacted, and leaves the finding as it is.
func (r *Redactor) Message(f finding.Finding) string {
	s := r.newScope()
	s.shown = showingTheFault(&f)
	return s.text(f.Message)
}

func (s *scope) walk(v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.Pointer:
		s.walk(v.Elem(), field)
	case reflect.Slice:
		for i := range v.Len() {
			s.walk(v.Index(i), field)
		}
	case reflect.String:
		v.SetString(s.field(field, v.String()))
	case reflect.Struct:
		if v.CanAddr() {
			s.redactStruct(v.Addr().Interface())
		}
	default:
	}
}

func (s *scope) redactStruct(pointer any) {
	switch part := pointer.(type) {
	case *finding.Finding:
		s.newScope().finding(part)
	case *reports.Result:
		s.fields(part)
		s.saves(part)
	case *reports.Scanned:
		// Which file it is, is the answer that was asked for.
		s.fields(part, "File")
		part.File = replace(part.File, addressesIn(part.File), s.marker)
	default:
		s.fields(part)
	}
}

func (s *scope) fields(pointer any, except ...string) {
	for field, v := range reflect.ValueOf(pointer).Elem().Fields() {
		if field.IsExported() && !slices.Contains(except, field.Name) {
			s.walk(v, field.Name)
		}
	}
}

func (s *scope) field(name, text string) string {
	switch {
	case text == "" || slices.Contains(identifiers, name):
		return text
	case slices.Contains(projectsOwn, name):
		text = s.names(text)
		return replace(text, addressesIn(text), s.marker)
	case slices.Contains(patterns, name) && text[0] == '/':
		return replace(text, addressesIn(text), func(string) string { return "*" })
	case name == "At":
		return s.place(text)
	}
	return s.text(text)
}

// place puts a * for each key that is a player's text.
func (s *scope) place(pointer string) string {
	segments := strings.Split(pointer, "/")
	for i, segment := range segments {
		key := segment[strings.Index(segment, "=")+1:] // of a list's item, as in id=sword
		if !isGamesOwn(key) && s.text(schema.Unescape(key)) != schema.Unescape(key) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// saves keeps the text of small saves only where none can be a player's.
func (s *scope) saves(result *reports.Result) {
	if s.hasPlayers {
		result.Saves = nil
	}
	for id, text := range result.Saves {
		result.Saves[id] = s.names(text)
	}
	result.Redacted = true
}

func (s *scope) finding(f *finding.Finding) {
	s.shown = showingTheFault(f)
	hint := f.Declare
	s.fields(f)
	if f.Declare != hint {
		f.Declare = "" // pasted, it would declare something else
	}
}

// namedText matches a name and a value that is text, such as `owner: "Ann"`, and not a list or an object.
var namedText = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^"{]*?)(?::| =) (".*)`)

// showingTheFault returns, folded, the names in a finding's path, and its own place's values where those are text.
func showingTheFault(f *finding.Finding) []string {
	var texts []string
	if !address.MatchString(f.Path) {
		texts = strings.Split(schema.Unescape(f.Path), "/")
	}
	values := []string{f.Saved, f.Expected, f.Loaded}
	if len(f.Needs) > 0 {
		values = append(values, f.Needs[0]) // the path is the first one's
	}
	for _, value := range values {
		if match := namedText.FindStringSubmatch(value); match != nil {
			texts = append(texts, match[1])
		}
	}
	for i, text := range texts {
		texts[i] = key(text)
	}
	return texts
}

// quoted matches text in quotes, perhaps cut short, and the colon that makes it a key.
var quoted = regexp.MustCompile(`"((?:[^"\\\n…]|\\.)*)(?:"(:)?|…)|\B'([^'\n]*)'\B`)

// Stored redacts a result that was stored as it was found. Its project may not be at hand,
// so all text that its own saves hold, or that it quotes, is taken for a player's.
func Stored(result *reports.Result) {
	if result.Redacted {
		return
	}
	r := New()
	for _, text := range result.Saves {
		r.AddSave(formats.SingleFile([]byte(text)), nil, nil)
	}
	for _, f := range slices.Concat(result.Findings, result.Known, result.Waived) {
		r.addStoredFinding(f)
	}
	for _, v := range result.Versions {
		r.AddPublic(v.Version)
		r.AddPublic(v.Changes...)
		if v.Coverage != nil {
			r.addQuoted(v.Coverage.Missed...)
		}
	}
	for _, skip := range result.Skipped {
		r.addQuoted(skip.Reason)
	}
	r.Value(result)
}

func (r *Redactor) addStoredFinding(f finding.Finding) {
	r.AddPublic(f.Path)
	// The messages of other findings quote only the names of fields.
	if f.Saved+f.Expected+f.Loaded == "" && (f.Family() != finding.Schema || f.Rule == finding.SchemaSaveMisfit || f.Rule == finding.SchemaConversionFailed) {
		r.addQuoted(f.Message)
	}
	r.addQuoted(f.Saved, f.Expected, f.Loaded, f.Declare, stackFrame.ReplaceAllString(f.Output, ""))
	r.addQuoted(f.Needs...)
	for segment := range strings.SplitSeq(f.At, "/") {
		r.addKey(schema.Unescape(segment[strings.Index(segment, "=")+1:]), nil)
	}
}

func (r *Redactor) addQuoted(texts ...string) {
	for _, text := range texts {
		for _, match := range quoted.FindAllStringSubmatch(text, -1) {
			if isKey := match[2] != ""; !isKey || !memberName.MatchString(match[1]) {
				r.addText(match[1] + match[3])
			}
		}
	}
}
