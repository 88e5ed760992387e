// Package redact takes what is private out of results and messages, which end up in CI logs and releases.
//
// Three things are private: secrets from the environment, home folders, and text from players' saves.
// Each can come by any route, the game's own output among them. So they are looked for in the
// finished result, and not kept out at each place that writes a message.
package redact

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A Redactor knows what is private. Once it has been told all that, it is safe for concurrent use.
type Redactor struct {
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
