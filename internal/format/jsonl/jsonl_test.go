package jsonl

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var small = Definition.New(limit.Limits{Nesting: 20, Inflated: 1 << 16})

var readable = []struct{ file, value string }{
	{"{\"a\":1}\n[2.5]\n\"x\"\n", `[{"a":1},[2.5f],"x"]`},
	{"{\"a\":1}\r\n\r\n  {\"b\":null}", `[{"a":1},{"b":null}]`},
	{"# note\r1\r// note\r2\r", "[1,2]"},
	{"{}", "[{}]"},
	{"", "[]"},
}

func TestReadsAndWritesBack(t *testing.T) {
	for _, c := range readable {
		formattest.Reads(t, &Definition, c.file, c.value)
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ file, message string }{
		{"{\"a\":1}\n{\"a\":x}\n", "line 2, column 6"},
		{"{\"a\":1}\n{\"a\":\n1}", "line 2"},
		{"1 2\n", "line 1"},
	} {
		_, err := small.Decode([]byte(c.file), nil)
		assert.ErrorContains(t, err, c.message, c.file)
	}
}

func TestSniff(t *testing.T) {
	formattest.Sniffs(t, &Definition, true,
		"{\"a\":1}\n{\"b\":2}\n",
		"[1]\r\n\r\n2",
		"{\"a\":1}\n{\"b\":",
	)
	formattest.Sniffs(t, &Definition, false,
		"",
		"Dear diary,\ntoday I played.\n",
		`{"a": 1}`,
		"eyJhIjoxfQ==\n",
		"{\"a\":1}\n",
		"{\n\"a\":1\n}\n",
		"[1]\nname=x\n",
		"{\"a\":1}\n// a note\n",
		"[\n{\"a\":1}\n]",
	)
}

func TestPaddingChangesNoValue(t *testing.T) {
	formattest.Pads(t, &Definition, "{\"a\":1}\n{\"b\":2}\n")
}

var texts = []string{"", "a", "end", "two words", "\"q\" \\ '", "line\r\nbreak\t", "\x00\x7f1", "é😀", "a.b", "# x", " pad "}

func drawSave(r *rand.Rand) schema.Value { return schema.List(drawObject(r, 3), draw(r, 2)) }

func drawObject(r *rand.Rand, depth int) schema.Value {
	var members []schema.Member
	for _, i := range r.Perm(len(texts))[:r.IntN(4)] {
		members = append(members, schema.Member{Key: texts[i], Value: draw(r, depth-1)})
	}
	return schema.Object(members...)
}

func draw(r *rand.Rand, depth int) schema.Value {
	switch kind := r.IntN(6); {
	case kind == 0 && depth > 0:
		return drawObject(r, depth)
	case kind == 1 && depth > 0:
		items := make([]schema.Value, r.IntN(4))
		for i := range items {
			items[i] = draw(r, depth-1)
		}
		return schema.List(items...)
	case kind == 2:
		return schema.Int(int64(r.Uint64()) >> r.IntN(64))
	case kind == 3:
		return schema.Float(math.Float64frombits(r.Uint64()))
	case kind == 4:
		return schema.Bool(r.IntN(2) == 0)
	}
	return schema.String(texts[r.IntN(len(texts))])
}

func TestWriteThenRead(t *testing.T) { formattest.WriteThenRead(t, &Definition, drawSave) }

func FuzzDecode(f *testing.F) {
	var seeds []string
	for _, c := range readable {
		seeds = append(seeds, c.file)
	}
	formattest.Fuzz(f, &Definition, seeds...)
}
