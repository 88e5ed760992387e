package wrapper

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	// HeaderKey is the member of a save that holds its header's values.
	HeaderKey = "$header"
	// FirstLine is the member of those for a first line that has no name.
	FirstLine = "line 1"
)

// Header is lines of text before the data: all up to an empty one, or as many as its argument says.
var Header = header(0).wrapper()

// A header counts its lines, or is 0.
type header int

func (h header) wrapper() format.Wrapper {
	w := format.Wrapper{
		Name: "header", Extension: ".sav", Example: "header(2)", With: headerOf,
		Wrap: func(plain []byte) ([]byte, error) { return h.join(schema.Object(), plain) },
		Unwrap: func(data []byte, _ limit.Limits) ([]byte, error) {
			_, body, err := h.split(data)
			return body, err
		},
		Like: func(sample []byte) func([]byte) ([]byte, error) {
			lines, _, _ := h.split(sample)
			return func(plain []byte) ([]byte, error) { return slices.Concat(lines, plain), nil }
		},
		Values: &format.Values{Key: HeaderKey, Read: h.values, Wrap: h.join},
	}
	if h > 0 {
		w.Name = fmt.Sprintf("header(%d)", h)
	}
	return w
}

func headerOf(arguments []string) (format.Wrapper, error) {
	lines, err := strconv.Atoi(strings.Join(arguments, " "))
	if err != nil || lines < 1 || lines > 1000 {
		return format.Wrapper{}, errors.New("it takes the number of lines")
	}
	return header(lines).wrapper(), nil
}

func (h header) split(data []byte) (lines, body []byte, err error) {
	end, count := 0, 0
	for line := range bytes.Lines(data) {
		end, count = end+len(line), count+1
		if line[len(line)-1] == '\n' && (count == int(h) || (h == 0 && len(bytes.TrimSpace(line)) == 0)) {
			return data[:end], data[end:], nil
		}
	}
	return nil, nil, limit.Errorf(len(data), "the file is cut off: its header does not end")
}

var (
	separators = []string{"=", ": ", " = ", ":"}
	namedLine  = regexp.MustCompile(`^([\pL_][\pL\pN_.-]*)( = |: |=|:)(.*)$`)
)

// The style of a line is the index of its separator, and that of the header says how its lines end.
const endsInCRLF = 1

// values calls a line that has no name by its number, as in "line 1".
func (h header) values(data []byte) schema.Value {
	lines, _, _ := h.split(data)
	var members []schema.Member
	for line := range strings.Lines(string(lines)) {
		key, text, style := fmt.Sprint("line ", len(members)+1), strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), 0
		if match := namedLine.FindStringSubmatch(text); match != nil && !schema.Object(members...).Get(match[1]).Exists() {
			key, text, style = match[1], match[3], slices.Index(separators, match[2])
		}
		members = append(members, schema.Member{Key: key, Value: scalarIn(text).WithStyle(uint16(style))})
	}
	if h == 0 && len(members) > 0 {
		members = members[:len(members)-1]
	}
	if bytes.HasSuffix(lines, []byte("\r\n")) {
		return schema.Object(members...).WithStyle(endsInCRLF)
	}
	return schema.Object(members...)
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})(\.\d+)?$`)

func scalarIn(text string) schema.Value {
	if number, isNumber := schema.Number(text); isNumber && plainNumber.MatchString(text) {
		return number
	}
	return schema.String(text)
}

func (h header) join(values schema.Value, plain []byte) ([]byte, error) {
	var lines []string
	for _, m := range values.Members() {
		line := m.Value.Key()
		if !strings.HasPrefix(m.Key, "line ") {
			line = m.Key + separators[int(m.Value.Style())%len(separators)] + line
		}
		if strings.ContainsAny(line, "\r\n") || (h == 0 && strings.TrimSpace(line) == "") {
			return nil, fmt.Errorf("%q cannot be a line of the header", line)
		}
		lines = append(lines, line)
	}
	switch {
	case h == 0:
		lines = append(lines, "")
	case len(lines) != int(h):
		return nil, fmt.Errorf("the header has %d lines, and not %d", h, len(lines))
	}
	newline := "\n"
	if values.Style() == endsInCRLF {
		newline = "\r\n"
	}
	return append([]byte(strings.Join(lines, newline)+newline), plain...), nil
}
