package redact

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// Fields are told apart by name, in whichever result they are. One that is not listed is redacted in full.
var (
	// identifiers are what scripts and later commands go by.
	identifiers = strings.Fields("ID Rule Severity Status Outcome Verdict Kind Version Versions AlsoVersions Parent Only Shards Check Key Finding Commit Date")
	// projectsOwn name the project's files, or are its developers' words or ours.
	projectsOwn = strings.Fields("Config Baseline Corpus Folder Source Input Replay Fix Waiver Subject Target Name Gives Add Note")
	patterns    = strings.Fields("Path AlsoPaths FoundAt")
)

// Value redacts in place the result of any command, or a finding, that it is given a pointer to.
func (r *Redactor) Value(result any) { r.newScope().walk(reflect.ValueOf(result), "") }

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
	v := reflect.ValueOf(pointer).Elem()
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() && !slices.Contains(except, field.Name) {
			s.walk(v.Field(i), field.Name)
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
		if !gameID.MatchString(key) && s.text(schema.Unescape(key)) != schema.Unescape(key) {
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
