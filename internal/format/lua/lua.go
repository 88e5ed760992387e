package lua

import (
	"bytes"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "lua".
var Definition = format.Definition{
	Name: "lua", Title: "Lua", Extension: ".lua", Text: true, ByName: true, HasWires: true,
	New:        func(limits limit.Limits) format.Codec { return codec{limits} },
	MostValues: 2_000_000,
	Unify:      unify,
	Dialects: &format.Dialects{
		Of: unity.Dialects.Of, NewSpeller: unity.Dialects.NewSpeller,
		// An empty table is a list wherever others are.
		IsPairs:     func(v schema.Value) bool { return v.Kind() == schema.ListValue },
		HasTextKeys: func(string, []schema.Value) bool { return false },
	},
	Damage: format.Damage{Flaws: flaws, Calls: calls, Pad: pad},
}

// The wires of a root that is not written as "return {...}".
var (
	bare    = format.NewWire("bare-table")
	globals = format.NewWire("globals")
)

type codec struct{ limits limit.Limits }

// Sniff wants something that only Lua has, since "a = { x = 1 }" is also TOML and "{}" JSON.
func (c codec) Sniff(data []byte) bool {
	const enough, manyFields = 64 << 10, 8
	p := newParser(data[:min(len(data), enough)], limit.Limits{})
	p.file()
	if p.Err == nil {
		return p.isOnlyLua || (p.hasComment && len(p.globals.entries) > 0)
	}
	isCutOff := errors.Is(p.Err, cursor.ErrCutOff) || errors.Is(p.Err, limit.ErrExceeded)
	return p.isOnlyLua && (isCutOff || p.fields >= manyFields)
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return schema.Value{}, errors.New("the file is empty")
	}
	p := newParser(data, c.limits)
	saved, wire := p.file()
	if p.Err != nil {
		return schema.Value{}, p.Err
	}
	b := builder{text: data, limits: c.limits}
	built, err := b.build(saved, 1)
	if err != nil {
		return schema.Value{}, err
	}
	return wire.On(unstated.WithNulls(format.Rebuilt(built.value, root, conform), root)), nil
}

func (codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if err := checkUntyped(v, root); err != nil {
		return nil, err
	}
	var w writer
	w.file(unstated.WithoutNulls(v, root))
	return w.text, w.err
}

// adding puts an expression in a member that no game knows.
func adding(text []byte, value string) func() []byte {
	return func() []byte {
		if at := rootStart(text); at > 0 {
			return slices.Concat(text[:at], []byte(format.UnknownKey+"="+value+","), text[at:])
		}
		return slices.Concat([]byte(format.UnknownKey+" = "+value+"\n"), text)
	}
}

// calls tries a loader with no sandbox, and then the usual gaps in one.
func calls(text []byte, function string) []format.Flaw {
	if !isName(function) {
		return nil
	}
	call := func(name, how, value string) format.Flaw {
		return format.Flaw{Name: name, What: "that calls " + function + how, Make: adding(text, value)}
	}
	return []format.Flaw{
		call("plain", "", function+"()"),
		call("bare", " with no parentheses", function+"{}"),
		call("globals", " through _G", "_G."+function+"()"),
		call("load", " through load", `(loadstring or load)("return `+function+`()")()`),
	}
}

func flaws(text []byte, maxSize, _ int) []format.Flaw {
	with := func(name, what, value string) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: adding(text, value)}
	}
	return []format.Flaw{
		flaw.Blank,
		with("bad-escape", "an escape above 255", `"\999"`),
		with("nan-key", "NaN as a key", "{[0/0]=1}"),
		with("open-comment", "a comment that does not end", "--[====["),
		flaw.Brackets("deep-tables", "{", "}", text, maxSize, func(part string) []byte { return adding(text, part)() }),
	}
}

// rootStart returns the offset inside the brace of a file that is one table, or else 0.
func rootStart(text []byte) int {
	p := newParser(text, limit.Limits{})
	p.takeWord("return")
	if !p.take('{') {
		return 0
	}
	return p.Offset
}

func pad(text []byte, spaces int) []byte {
	at := rootStart(text)
	return slices.Concat(text[:at], bytes.Repeat([]byte(" "), max(spaces, 0)), text[at:])
}
