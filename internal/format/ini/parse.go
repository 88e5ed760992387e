package ini

import (
	"errors"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
)

// A section with no name comes first, and holds the keys before any other.
type section struct {
	name    string
	entries []entry
}

type entry struct {
	key, text string
	hasEquals bool
	indent    int
}

const blanks = " \t\r\n"

// lineEnds takes a CR alone for one, and keeps every offset.
var lineEnds = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

var header = regexp.MustCompile(`^\[(.+?)\]\s*(?:[;#].*)?$`)

// parse returns the wire of the file's manner, and with an error what it has read so far.
func parse(data []byte, isProperties bool) (sections []section, wire format.Wire, err error) {
	data = []byte(lineEnds.Replace(string(data)))
	if isProperties || hasJavaDate(data) {
		entries, err := parseProperties(data)
		return []section{{entries: entries}}, properties, err
	}
	sections = []section{{}}
	isFirst, end := true, 0
	var text strings.Builder // of the latest entry
	for whole := range strings.Lines(string(data)) {
		start := end
		end += len(whole)
		line := strings.Trim(whole, blanks)
		if line == "" || isComment(line) {
			continue
		}
		if name := header.FindStringSubmatch(line); name != nil {
			sections = append(sections, section{name: name[1]})
			continue
		}
		s := &sections[len(sections)-1]
		last := len(s.entries) - 1
		indent := len(whole) - len(strings.TrimLeft(whole, blanks))
		at := separator(line)
		switch {
		case last >= 0 && indent > s.entries[last].indent && !strings.Contains(line, "="):
			text.WriteString("\n" + line)
		case line[0] == '[':
			return sections, wire, cursor.InText(data, start+indent, errors.New("expected a section's name between '[' and ']'"))
		case at < 1:
			return sections, wire, cursor.InText(data, start+indent, errors.New("expected a key, then '=' or ':'"))
		default:
			if isFirst {
				wire, isFirst = mannerOf(line, at), false
			}
			s.entries = append(s.entries, entry{key: strings.Trim(line[:at], blanks), hasEquals: line[at] == '=', indent: indent})
			text.Reset()
			text.WriteString(strings.Trim(line[at+1:], blanks))
		}
		s.entries[len(s.entries)-1].text = text.String()
	}
	return sections, wire, nil
}

func isComment(line string) bool {
	return line[0] == ';' || line[0] == '#' || strings.HasPrefix(line, "//")
}

// separator finds the end of a key. A colon inside a word gives way to a later "=", as in "mod:item=3".
func separator(line string) int {
	equals := strings.IndexByte(line, '=')
	if colon := strings.Index(line, ": "); colon >= 0 && (equals < 0 || colon < equals) {
		return colon
	}
	if equals >= 0 {
		return equals
	}
	return strings.IndexByte(line, ':')
}

func mannerOf(line string, separator int) format.Wire {
	switch {
	case line[separator] == ':':
		return colons
	case line[separator-1] == ' ' || line[separator-1] == '\t':
		return spaced
	}
	return 0
}
