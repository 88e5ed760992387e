package toml

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "toml".
var Definition = format.Definition{
	Name: "toml", Title: "TOML", Extension: ".toml", Text: true, ByName: true, HasWires: true,
	New:        func(limits limit.Limits) format.Codec { return codec{limits} },
	MostValues: 2_000_000,
	Damage:     format.Damage{Flaws: flaws, Pad: flaw.PadWithLines},
}

var (
	// unspaced is the wire of a root whose lines are "key=value".
	unspaced = format.NewWire("unspaced")
	// A table with no wire has a [header].
	inline = format.NewWire("inline")
	dotted = format.NewWire("dotted")
	// These are the wires of text.
	datetime     = format.NewWire("datetime")
	singleQuoted = format.NewWire("single-quoted")
)

type codec struct{ limits limit.Limits }

// Sniff leaves to INI a file of only "key=scalar", which no TOML writer produces, one with nothing but numbers and booleans, and one that is sound only in part.
func (c codec) Sniff(data []byte) bool {
	const enough = 1 << 20
	head := data[:min(len(data), enough)]
	r := reader{limits: c.limits}
	_, err := r.read(head)
	if err == nil {
		return r.entries > 0 && (r.hasOwnSyntax || (!r.isUnspaced && r.hasText))
	}
	isInLastLine := !bytes.Contains(head[r.failedAt:], []byte("\n"))
	isCutOff := r.entries > 0 && isInLastLine && (r.hasOwnSyntax || (r.hasText && !r.isUnspaced))
	return isCutOff || (r.hasTableArray && r.entries > 0) || errors.Is(err, limit.ErrExceeded)
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if err := c.limits.CheckPieces(data, "\n", ",", "[", "{", "."); err != nil {
		return schema.Value{}, err
	}
	r := reader{limits: c.limits}
	top, err := r.read(data)
	if err != nil {
		return schema.Value{}, err
	}
	v := top.built()
	if r.isUnspaced {
		v = unspaced.On(v)
	}
	return unstated.WithNulls(v, root), nil
}

func (codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if v.Kind() != schema.ObjectValue {
		return nil, errors.New("a TOML file can hold only an object")
	}
	w := writer{equals: " = "}
	if format.WireOf(v) == unspaced {
		w.equals = "="
	}
	w.table(nil, unstated.WithoutNulls(v, root))
	return w.text, w.err
}

func flaws(text []byte, maxSize, _ int) []format.Flaw {
	adding := func(rest string) func() []byte {
		return func() []byte { return slices.Concat([]byte(format.UnknownKey+rest+"\n"), text) }
	}
	return []format.Flaw{
		flaw.Blank,
		{Name: "repeated-key", What: "with a key that is defined twice", Make: adding(" = 1\n" + format.UnknownKey + " = 2")},
		{Name: "bad-date", What: "with the 30th of February", Make: adding(" = 2001-02-30")},
		{Name: "long-number", What: "with a number of 5,000 digits", Make: adding(" = " + strings.Repeat("9", 5000))},
		flaw.Brackets("deep-lists", "[", "]", text, maxSize, func(part string) []byte { return adding(" = " + part)() }),
	}
}
