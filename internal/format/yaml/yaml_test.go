package yaml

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
	{"z: 1\r\n# note\r\na: [1.0, .inf, ~, True, 0x10, 1e-05]\r\ns: '12'\r\nt: a\tb", `{"z":1,"a":[1f,+Inff,null,true,16,1e-05f],"s":"12","t":"a\tb"}`},
	{"- no\n- \"no\"\n- 1_000\n- 12:30\n- 007\n- :sword\n- 2020-01-02\n", `[plain("no"),"no",plain("1_000"),plain("12:30"),plain("007"),plain(":sword"),plain("2020-01-02")]`},
	{"a: {1: x, 2: z}\nb:\n  ? [1]\n  : x\nc:\n  :hp: 1\n", `{"a":int-keys({"1":"x","2":"z"}),"b":pairs([{"key":[1],"value":"x"}]),"c":plain-keys({":hp":1})}`},
	{"--- &1 !ruby/object:Game::Hero\nme: *1\nbag: !Bag [1]\nsym: !ruby/symbol a\n", `{"$id":anchor("1"),"$type":"!ruby/object:Game::Hero","me":{"$ref":"1"},"bag":{"$type":"!Bag","$values":[1]},"sym":{"$type":"!ruby/symbol","$value":"a"}}`},
	{"a: &x {p: 1, q: 2}\nb: *x\nc:\n  <<: *x\n  q: 3\n", `{"a":{"p":1,"q":2},"b":{"p":1,"q":2},"c":{"p":1,"q":3}}`},
	{"0:: <<", `{"0:":"<<"}`},
	{"!t &a : 1", `pairs([{"key":{"$type":"!t","$value":null},"value":1}])`},
	{"&s [*s]", `{"$id":anchor("s"),"$values":[{"$ref":"s"}]}`},
	{"%YAML 1.2\n---\na: !!binary aGk=\nb: !!str 1\n---\n$type: Plain\nt: |\n  x\n", `documents([{"a":bytes("aGk="),"b":"1"},{"$type":"Plain","t":"x\n"}])`},
	{"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &12\nGameObject:\n  m_Name:\n  at: {x: 0, y: 1.5}\n--- !u!4 &-3 stripped\nTransform:\n  parts:\n  - {fileID: 12}\n", `documents([{"$id":anchor("12"),"$type":"!u!1","GameObject":{"m_Name":null,"at":{"x":0,"y":1.5f}}},{"$id":anchor("-3"),"$type":"!u!4 stripped","Transform":{"parts":[{"fileID":12}]}}])`},
}

func TestReadsAndWritesBack(t *testing.T) {
	for _, c := range readable {
		formattest.Reads(t, &Definition, c.file, c.value)
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ file, message string }{
		{"# nothing\n", "empty"},
		{"a: 1\nb: \"cut", "line 2"},
		{"a: *x", "unknown anchor"},
		{`a: !!binary "*"`, "line 1, column 4"},
		{"<<: 1", "not a mapping"},
	} {
		_, err := small.Decode([]byte(c.file), nil)
		assert.ErrorContains(t, err, c.message, c.file)
	}
}

func TestSniff(t *testing.T) {
	formattest.Sniffs(t, &Definition, true,
		"gold: 1\n",
		"name: Bob\nlevel: 3\n",
		"- id: 1\n- id: 2\n",
		"Flags: []\nHints: {}\n",
		"--- !ruby/object:Hero\nname: Bob\n",
		"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &12\nGameObject:\n  m_Name:\n  at: {x: 0, y: 1.5}\n--- !u!4 &-3 stripped\nTransform:\n  parts:\n  - {fileID: 12}\n",
		"a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\ng: \"cut",
	)
	formattest.Sniffs(t, &Definition, false,
		"",
		"Dear diary,\ntoday I played.\n",
		`{"a": 1}`,
		"eyJhIjoxfQ==\n",
		"Note: buy milk\n",
		"- milk\n- eggs\n",
		"# Title\n\nTodo: fix the door before winter\nWhen: 2024\n",
		"From: Ann\nTo: Bob\nSubject: hello\n",
		"---\ntitle: A\nweight: 1\n---\nSome text\n",
		"INFO: started the game server\nINFO: 3\nWARN: the disk is nearly full\n",
	)
}

func TestKeepsWhatOtherReadersMind(t *testing.T) {
	for _, file := range []string{
		"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &12\nGameObject:\n  m_Name:\n  at: {x: 0, y: 1.5}\n--- !u!4 &-3 stripped\nTransform:\n  parts:\n  - {fileID: 12}\n",
		"a: no\nb: \"no\"\nc: \"12:30\"\nd: \"1_000\"\n:e: :f\ng: 1.0e+21\n",
	} {
		v, err := small.Decode([]byte(file), nil)
		require.NoError(t, err)
		written, err := small.Encode(v, nil)
		require.NoError(t, err)
		assert.Equal(t, file, string(written))
	}
}

func TestPaddingChangesNoValue(t *testing.T) { formattest.Pads(t, &Definition, "a: 1\n") }

func TestDeepFlawIsPastTheLimit(t *testing.T) {
	flaws := Definition.Damage.Flaws([]byte("a: 1\n"), 1000, 0)
	_, err := small.Decode(flaws[len(flaws)-1].Make(), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
}

func TestAliasesStayWithinTheLimits(t *testing.T) {
	_, err := Definition.New(limit.Limits{}).Decode([]byte(laughs(9)), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)

	_, err = Definition.New(limit.Limits{Nesting: 3}).Decode([]byte("[&a [[1]], [*a]]"), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
}

var texts = []string{"", "a", "end", "two words", "\"q\" \\ '", "line\r\nbreak\t", "\x00\x7f1", "é😀", "a.b", "# x", " pad ", "no", "12", "1_000", "12:30", "~", "<<", ":a", "- a", "a: b", "*a"}

func drawSave(r *rand.Rand) schema.Value { return drawObject(r, 3) }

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
