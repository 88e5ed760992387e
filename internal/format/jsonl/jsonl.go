package jsonl

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "jsonl". JSON's damage lands in one of the lines.
var Definition = format.Definition{
	Name: "jsonl", Title: "JSON lines", Extension: ".jsonl", Text: true, ByName: true, MayPassFor: "json",
	New:    func(limits limit.Limits) format.Codec { return codec{limits} },
	Damage: json.Definition.Damage,
}

type codec struct{ limits limit.Limits }

// records yields each line that is neither blank nor a comment, with its offset.
func records(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(data); {
			line := firstLine(data[start:])
			text := bytes.TrimSpace(line)
			isRecord := len(text) > 0 && text[0] != '#' && !bytes.HasPrefix(text, []byte("//"))
			if isRecord && !yield(start, line) {
				return
			}
			start += len(line) + 1
		}
	}
}

// firstLine looks a piece at a time, as bytes.IndexAny is slow and a file may lack either of the two line ends.
func firstLine(text []byte) []byte {
	length := 0
	for piece := range slices.Chunk(text, 1024) {
		line, _, _ := bytes.Cut(piece, []byte("\n"))
		line, _, _ = bytes.Cut(line, []byte("\r"))
		length += len(line)
		if len(line) < len(piece) {
			break
		}
	}
	return text[:length]
}

// Sniff wants a whole object or list on the first line, and a value or the start of an object on the next.
func (c codec) Sniff(data []byte) bool {
	var first []byte
	for _, line := range records(data) {
		line = bytes.TrimSpace(line)
		switch {
		case first != nil:
			return c.isValue(first) && (bytes.HasPrefix(line, []byte(`{"`)) || c.isValue(line))
		case line[0] != '{' && line[0] != '[':
			return false
		}
		first = line
	}
	return false
}

func (c codec) isValue(line []byte) bool {
	_, err := json.ParsePart(line, c.limits, new(0))
	return err == nil
}

func (c codec) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	var items []schema.Value
	values := 0
	for start, line := range records(data) {
		item, err := json.ParsePart(line, c.limits, &values)
		if err != nil {
			return schema.Value{}, c.errorIn(data[:start], line, err)
		}
		items = append(items, item)
	}
	return schema.List(items...), nil
}

// errorIn reads a bad line again behind as much white space as there is text before it, to count the place from the file's start.
func (c codec) errorIn(before, line []byte, inLine error) error {
	if exceeded, is := errors.AsType[*limit.Error](inLine); is && errors.Is(inLine, limit.ErrExceeded) {
		return &limit.Error{Offset: len(before) + exceeded.Offset, Cause: exceeded.Cause}
	}
	blanked := bytes.Clone(before)
	for i := range blanked {
		if blanked[i] != '\n' {
			blanked[i] = ' '
		}
	}
	if _, err := json.ParseWithin(append(blanked, line...), c.limits); err != nil {
		return err
	}
	return inLine
}

func (codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	if v.Kind() != schema.ListValue {
		return nil, errors.New("a file of JSON lines can hold only a list")
	}
	var text []byte
	for _, item := range v.Items() {
		text = append(item.AppendJSON(text), '\n')
	}
	return text, nil
}
