package ini

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
)

// Java writes the date among the comments at the top of each properties file, which tells that its escapes are in force.
const javaDate = "#Thu Jan 01 00:00:00 UTC 1970\n"

var (
	datedStart = regexp.MustCompile(`^(?:[#!].*\n)*#\w{3} \w{3} \d\d \d\d:\d\d:\d\d \S+ \d{4}\r?\n`)
	property   = regexp.MustCompile(`(?s)^((?:[^\\=:\s]|\\.)*)\s*([=:]?)\s*(.*)$`)
	escapes    = regexp.MustCompile(`(?s)(?:\\u[[:xdigit:]]{4})+|\\.`)
)

func hasJavaDate(data []byte) bool { return datedStart.Match(data[:min(len(data), 4096)]) }

func parseProperties(data []byte) (entries []entry, err error) {
	var joined strings.Builder
	end := 0
	for whole := range strings.Lines(string(data)) {
		start := end
		end += len(whole)
		line := strings.TrimLeft(strings.TrimRight(whole, "\r\n"), " \t\f")
		if joined.Len() == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if goesOn := (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1; goesOn {
			joined.WriteString(line[:len(line)-1])
			continue
		}
		parts := property.FindStringSubmatch(joined.String() + line)
		joined.Reset()
		key, isKeySound := unescaped(parts[1])
		text, isTextSound := unescaped(parts[3])
		if !isKeySound || !isTextSound {
			return entries, cursor.InText(data, start, errors.New(`\u is not followed by four hexadecimal digits`))
		}
		entries = append(entries, entry{key: key, text: text})
	}
	if joined.Len() > 0 {
		return entries, cursor.InText(data, len(data), cursor.ErrCutOff)
	}
	return entries, nil
}

func unescaped(spelt string) (text string, isSound bool) {
	isSound = true
	if !utf8.ValidString(spelt) {
		spelt = fromLatin1(spelt)
	}
	text = escapes.ReplaceAllStringFunc(spelt, func(escape string) string {
		if i := strings.IndexByte("tnrf", escape[1]); i >= 0 {
			return "\t\n\r\f"[i : i+1]
		}
		if escape[1] != 'u' {
			return escape[1:]
		}
		var units []uint16
		for _, digits := range strings.Split(escape, `\u`)[1:] {
			unit, err := strconv.ParseUint(digits, 16, 16)
			units, isSound = append(units, uint16(unit)), isSound && err == nil
		}
		return string(utf16.Decode(units))
	})
	return text, isSound
}

func fromLatin1(text string) string {
	characters := make([]rune, len(text))
	for i := range len(text) {
		characters[i] = rune(text[i])
	}
	return string(characters)
}

// escaped writes only ASCII, which Java reads the same from a stream as from a reader.
func escaped(text string, isKey bool) string {
	var spelt strings.Builder
	for i, unit := range utf16.Encode([]rune(text)) {
		switch c := rune(unit); {
		case c < ' ' || c > '~':
			fmt.Fprintf(&spelt, `\u%04X`, unit)
		case strings.ContainsRune(`\=:#!`, c), c == ' ' && (isKey || i == 0):
			spelt.WriteString(`\` + string(c))
		default:
			spelt.WriteRune(c)
		}
	}
	return spelt.String()
}
