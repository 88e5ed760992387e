package serve

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A message is a verb with named fields. A name repeats to make a list.
type message struct {
	verb   string
	fields []field
}

type field struct {
	name string
	data []byte
}

func (m *message) add(name string, data []byte) *message {
	m.fields = append(m.fields, field{name, data})
	return m
}

func (m *message) addText(name, text string) *message { return m.add(name, []byte(text)) }

func (m *message) has(name string) bool {
	return slices.ContainsFunc(m.fields, func(f field) bool { return f.name == name })
}

func (m *message) contents(name string) (all [][]byte) {
	for _, f := range m.fields {
		if f.name == name {
			all = append(all, f.data)
		}
	}
	return all
}

func (m *message) texts(name string) (all []string) {
	for _, data := range m.contents(name) {
		all = append(all, string(data))
	}
	return all
}

func (m *message) text(name string) string {
	if all := m.contents(name); all != nil {
		return string(all[0])
	}
	return ""
}

func (m *message) number(name string) int {
	n, _ := strconv.Atoi(m.text(name))
	return n
}

func (m *message) size() (size int) {
	for _, f := range m.fields {
		size += len(f.data)
	}
	return size
}

func (m *message) appendTo(dst []byte, marker string) []byte {
	dst = append(append(dst, marker...), m.verb...)
	for _, f := range m.fields {
		dst = fmt.Appendf(dst, " %s=%d", f.name, len(f.data))
	}
	dst = append(dst, '\n')
	for _, f := range m.fields {
		dst = append(dst, f.data...)
	}
	return dst
}

// errGarbled marks what is not the protocol, as against a game that has stopped.
var errGarbled = errors.New("the adapter's message is garbled")

const (
	longestHeader = 4 << 20
	largestField  = 1 << 30
)

// readMessage passes all that comes before the marker to noise.
func readMessage(from *bufio.Reader, marker string, noise io.Writer) (*message, error) {
	if err := process.SkipTo(from, marker, noise); err != nil {
		return nil, err
	}
	header, err := readHeader(from)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(header)
	if len(words) == 0 {
		return nil, fmt.Errorf("%w: its first line has no verb", errGarbled)
	}
	m := &message{verb: words[0]}
	for _, word := range words[1:] {
		name, digits, _ := strings.Cut(word, "=")
		size, err := strconv.Atoi(digits)
		if err != nil || size < 0 || size > largestField {
			return nil, fmt.Errorf("%w: %.40q is not NAME=LENGTH", errGarbled, word)
		}
		// The buffer grows with what arrives, and not with what is promised.
		data := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
		if _, err := io.CopyN(data, from, int64(size)); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		m.add(name, data.Bytes())
	}
	return m, nil
}

func readHeader(from *bufio.Reader) (string, error) {
	var line []byte
	for len(line) < longestHeader {
		part, err := from.ReadSlice('\n')
		line = append(line, part...)
		if err == nil {
			return string(line), nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return "", io.ErrUnexpectedEOF
		}
	}
	return "", fmt.Errorf("%w: its first line has no end", errGarbled)
}
