package toml

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var small = Definition.New(limit.Limits{Nesting: 20, Inflated: 1 << 16})

var readable = []struct{ file, value string }{
	{"z = 1\na = 1.0\nh = 0xff\nu = 1_000\nf = [inf, -inf, nan, 1e3]\n", `{"z":1,"a":1f,"h":255,"u":1000,"f":[+Inff,-Inff,NaNf,1000f]}`},
	{"# note\r\n[b.c] # note\r\nx = 'C:\\d'\r\n[b]\r\ny = \"\"\"\r\na\\tb\"\"\"", `{"b":{"y":"a\tb","c":{"x":single-quoted("C:\\d")}}}`},
	{"[[item]]\nid = 1\n[item.at]\nx = 2\n[[item]]\n", `{"item":[{"id":1,"at":{"x":2}},{}]}`},
	{"p = {x = 1, q.r = []}\na.b = true\n\"k k\" = [{}]\n", `{"p":inline({"x":1,"q":dotted({"r":[]})}),"a":dotted({"b":true}),"k k":[inline({})]}`},
	{"a=1979-05-27 07:32:00Z\nb=1979-05-27\nc=07:32:00.500\nd=1979-05-27T07:32:00\n", `unspaced({"a":datetime("1979-05-27T07:32:00Z"),"b":datetime("1979-05-27"),"c":datetime("07:32:00.5"),"d":datetime("1979-05-27T07:32:00")})`},
}

func TestReadsAndWritesBack(t *testing.T) {
	for _, c := range readable {
		formattest.Reads(t, &Definition, c.file, c.value)
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ file, message string }{
		{"a = 1\na = 2", `line 2, column 1: "a" is defined twice`},
		{"[a]\n[a]", "defined twice"},
		{"a = {}\n[a.b]", "defined twice"},
		{"a = 1\n[[a]]", "defined twice"},
		{"a = 1\nb = Bob\n", "line 2, column 5"},
		{"a = 2001-02-30", "line 1"},
		{"a = 9223372036854775808", "line 1"},
		{"a = [1,", "line 1"},
		{"a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a = 1", "nested"},
	} {
		_, err := small.Decode([]byte(c.file), nil)
		assert.ErrorContains(t, err, c.message, c.file)
	}
}

func TestSniff(t *testing.T) {
	formattest.Sniffs(t, &Definition, true,
		"a = \"b\"\n",
		"[[item]]\nid = 1\n",
		"[s]\na=[1, 2]\n",
		"name = \"Bob\"\nlevel = \"cu",
	)
	formattest.Sniffs(t, &Definition, false,
		"",
		"Dear diary,\ntoday I played.\n",
		`{"a": 1}`,
		"eyJhIjoxfQ==\n",
		"[Game]\n\nHighscore=70\n",
		"[s]\nname = Bob\n",
		"[s]\na = [1]\nb = True\n",
		"# Title\n",
		"[1]\n",
		"[player]\nname = 1234\n",
	)
}

func TestKeepsWhatOtherReadersMind(t *testing.T) {
	for _, file := range []string{
		"[a.b]\nlist=[1, 2]\ngold=\"12.000000\"\nrate=1.500000\n",
		"player.gold = 3\nname = 'Bob'\n\n[empty]\n",
	} {
		v, err := small.Decode([]byte(file), nil)
		require.NoError(t, err)
		written, err := small.Encode(v, nil)
		require.NoError(t, err)
		assert.Equal(t, file, string(written))
	}
}

func TestPaddingChangesNoValue(t *testing.T) { formattest.Pads(t, &Definition, "a = 1\n") }

func TestDeepFlawIsPastTheLimit(t *testing.T) {
	flaws := Definition.Damage.Flaws([]byte("a = 1\n"), 1000, 0)
	_, err := small.Decode(flaws[len(flaws)-1].Make(), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
}

var texts = []string{"", "a", "end", "two words", "\"q\" \\ '", "line\r\nbreak\t", "\x00\x7f1", "é😀", "a.b", "# x", " pad "}

func drawSave(r *rand.Rand) schema.Value { return drawObject(r, 3) }

func drawObject(r *rand.Rand, depth int) schema.Value {
	var members []schema.Member
	for _, i := range r.Perm(len(texts))[:r.IntN(4)] {
		members = append(members, schema.Member{Key: texts[i], Value: draw(r, depth-1)})
	}
	// Below the root every table is inline, so that any order can be written.
	if depth < 3 {
		return inline.On(schema.Object(members...))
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
