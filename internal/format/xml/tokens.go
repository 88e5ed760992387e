package xml

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
)

const spaces = " \t\r\n"

// A scanner reads the parts of XML that do not nest.
type scanner struct{ cursor.Cursor }

// Failf counts the lines only for the first error, and not again for each element that it leaves open.
func (s *scanner) Failf(format string, args ...any) {
	if s.Err == nil {
		s.Cursor.Failf(format, args...)
	}
}

func (s *scanner) isCutOff() bool { return errors.Is(s.Err, cursor.ErrCutOff) }

func (s *scanner) isAt(text string) bool { return bytes.HasPrefix(s.Rest(), []byte(text)) }

func (s *scanner) accept(text string) bool {
	isThere := s.isAt(text)
	if isThere {
		s.Offset += len(text)
	}
	return isThere
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.failExpecting(strconv.Quote(text))
	}
}

func (s *scanner) failExpecting(what string) {
	if s.Left() == 0 {
		s.Failf("%w before %s", cursor.ErrCutOff, what)
		return
	}
	found, _ := utf8.DecodeRune(s.Rest())
	s.Failf("expected %s, but found %q", what, found)
}

func (s *scanner) skipSpace() { s.Offset = len(s.Data) - len(bytes.TrimLeft(s.Rest(), spaces)) }

// until takes all before an end, and the end itself.
func (s *scanner) until(end, what string) []byte {
	inside, _, isClosed := bytes.Cut(s.Rest(), []byte(end))
	if !isClosed {
		s.Failf("%w: %s has no %q", cursor.ErrCutOff, what, end)
		return nil
	}
	s.Offset += len(inside) + len(end)
	return inside
}

// skipRemark skips a comment or a processing instruction, if one is next.
func (s *scanner) skipRemark() bool {
	switch {
	case s.accept("<!--"):
		s.until("-->", "a comment")
	case s.accept("<?"):
		s.until("?>", "a processing instruction")
	default:
		return false
	}
	return true
}

func (s *scanner) skipRemarks() {
	s.skipSpace()
	for s.skipRemark() {
		s.skipSpace()
	}
}

// skipDoctype heeds nothing that it declares.
func (s *scanner) skipDoctype() {
	for open := 1; open > 0 && s.Err == nil; {
		if s.skipRemark() {
			continue
		}
		switch b := s.Byte(); b {
		case '<':
			open++
		case '>':
			open--
		case '"', '\'':
			s.until(string(rune(b)), "a quoted text")
		}
	}
}

func startsName(r rune) bool { return r == '_' || r == ':' || unicode.IsLetter(r) }

func endsName(r rune) bool {
	return !startsName(r) && r != '-' && r != '.' && r != '·' && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func isName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return startsName(first) && !strings.ContainsFunc(text, endsName)
}

func (s *scanner) name() string {
	if first, _ := utf8.DecodeRune(s.Rest()); !startsName(first) {
		s.failExpecting("a name")
		return ""
	}
	length := bytes.IndexFunc(s.Rest(), endsName)
	if length < 0 {
		length = s.Left()
	}
	return string(s.Take(uint64(length)))
}

var (
	entities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	blanks   = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")
)

// reference reads one of XML's five entities, or the number of a character.
func (s *scanner) reference() rune {
	const longest = 32
	name, _, isClosed := strings.Cut(string(s.Rest()[1:min(s.Left(), longest)]), ";")
	r, isKnown := entities[name]
	if digits, isNumber := strings.CutPrefix(name, "#"); isNumber {
		base := 10
		if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
			digits, base = hex, 16
		}
		code, err := strconv.ParseUint(digits, base, 31)
		r, isKnown = rune(code), err == nil && utf8.ValidRune(rune(code))
	}
	switch {
	case !isClosed && s.Left() < longest && !strings.Contains(name, ">"):
		s.Failf("%w inside a reference", cursor.ErrCutOff)
	case !isClosed || strings.ContainsAny(name, spaces+"<"):
		s.Failf("an & that starts no reference must be written &amp;")
	case !isKnown:
		s.Failf("&%s; is neither a character nor one of XML's five entities, and no other is expanded", name)
	default:
		s.Offset += len("&;") + len(name)
	}
	return r
}

// literal takes all before the first of some bytes, or before the end.
func (s *scanner) literal(stops string) string {
	length := bytes.IndexAny(s.Rest(), stops)
	if length < 0 {
		length = s.Left()
	}
	return string(s.Take(uint64(length)))
}

func (s *scanner) quoted() string {
	quote := `"`
	if s.isAt("'") {
		quote = "'"
	}
	s.expect(quote)
	text := []byte(blanks.Replace(s.literal(quote + "&<")))
	for s.isAt("&") {
		text = utf8.AppendRune(text, s.reference())
		text = append(text, blanks.Replace(s.literal(quote+"&<"))...)
	}
	s.expect(quote)
	return string(text)
}

// characters reads up to the next tag. Meant is false for plain white space, which may be only layout.
func (s *scanner) characters() (text string, isMeant bool) {
	var all []byte
	for s.Left() > 0 {
		switch {
		case s.skipRemark():
		case s.accept("<![CDATA["):
			part := lineEnds.Replace(string(s.until("]]>", "a CDATA section")))
			all, isMeant = append(all, part...), isMeant || part != ""
		case s.isAt("<"):
			return string(all), isMeant
		case s.isAt("&"):
			all, isMeant = utf8.AppendRune(all, s.reference()), true
		default:
			part := lineEnds.Replace(s.literal("&<"))
			all, isMeant = append(all, part...), isMeant || !isBlank(part)
		}
	}
	return string(all), isMeant
}

func isBlank(text string) bool { return strings.Trim(text, spaces) == "" }
