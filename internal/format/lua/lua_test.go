package lua

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var small = Definition.New(limit.Limits{Nesting: 20, Inflated: 1 << 16})

var readable = []struct{ file, value string }{
	{`return {["a"]=1,b=2.0;["c d"]=true,}`, `{"a":1,"b":2f,"c d":true}`},
	{`{[2]="b",[1.0]="a"}`, `bare-table(["a","b"])`},
	{`return {z=1,a=nil,10,20,[5]=0,[true]=1,[1.5]=2,["1"]=3}`, `{"1":10,"2":20,"5":0,"\"1\"":3,"1.5":2,"true":1,"z":1}`},
	{"return {1,nil,3,{}}", `{"1":1,"3":3,"4":{}}`},
	{`return {"first",[1]="second"}`, `["first"]`},
	{"\r\nDB = {\r\n\t\"x\", -- [1]\r\n}\r\nGone = nil\r\nN = 2; DB[2] = N\r\n", `globals({"DB":["x",2],"N":2})`},
	{"return {0x10,0xA.8p1,1e2,.5,3.,-7,0xffffffffffffffff,9223372036854775808}", "[16,21f,100f,0.5f,3f,-7,-1,9.223372036854776e+18f]"},
	{"return {math.huge,-math.huge,1/0 --[[math.huge]],-1/0,(0/0),1e9999,inf,-nan}", "[+Inff,-Inff,+Inff,-Inff,NaNf,+Inff,+Inff,NaNf]"},
	{"return {'\\65\\x42\\u{e9}\\z\n  \\\n\\t\\'', [==[\r\na]]\r\nb]==]}", `["ABé\n\t'","a]]\nb"]`},
	{`do local _={a={1}};local __={};_.b=_.a;_["a"][2]=2;return _;end`, `{"a":[1,2],"b":[1,2]}`},
	{"local _ = {}\n_[1] = {x=1}\nreturn {_[1], _[1]}", `[{"x":1},{"x":1}]`},
}

func TestReadsAndWritesBack(t *testing.T) {
	for _, c := range readable {
		formattest.Reads(t, &Definition, c.file, c.value)
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ file, message string }{
		{" ", "empty"},
		{"return {a=1", "line 1, column 12: the file is cut off"},
		{"return {\nf=function() end}", `line 2, column 3: "function" is not data`},
		{"return os.time()", `"os" is not data`},
		{"return {1+1}", "expected ',' or '}', found '+'"},
		{"return {[{}]=1}", "a key must be"},
		{"return {[0/0]=1}", "a key must be"},
		{`return {"\300"}`, "is no character"},
		{"return {1x}", "is not a number"},
		{"return {} x", "expected the end"},
		{"a = 1 a.b = 2", "not a table"},
		{"local t={} t.t=t return t", "holds itself"},
		{"a={1} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} a={a,a,a,a} ", "inflates"},
		{"a={} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} a={a} ", "nested"},
	} {
		_, err := small.Decode([]byte(c.file), nil)
		assert.ErrorContains(t, err, c.message, c.file)
	}
}

func TestSniff(t *testing.T) {
	formattest.Sniffs(t, &Definition, true,
		"return {}",
		`return {a=1,b="cut`,
		"{a=1}",
		`{["a"]=1}`,
		"DB = {\n a = 1,\n}",
		"-- saved\nvolume = 1",
		"do local _={};return _;end",
	)
	formattest.Sniffs(t, &Definition, false,
		"",
		"Dear diary,\ntoday I played.\n",
		`{"a": 1}`,
		"eyJhIjoxfQ==\n",
		"{}",
		"a = 1\n",
		"pos = { x = 1 }\n",
		"return to the castle",
		"-- a note\n",
		"local M = {}\nfunction M.f() end\nreturn M",
	)
}

func TestPaddingChangesNoValue(t *testing.T) { formattest.Pads(t, &Definition, "return {a=1}") }

func TestDeepFlawIsPastTheLimit(t *testing.T) {
	flaws := Definition.Damage.Flaws([]byte("return {a=1}"), 1000, 0)
	_, err := small.Decode(flaws[len(flaws)-1].Make(), nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
}

func TestTypeSettlesShapeAndNull(t *testing.T) {
	number := &schema.Type{Kind: schema.KindInt64}
	root := &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{
		{Name: "list", Type: &schema.Type{Kind: schema.KindList, Elem: number}},
		{Name: "map", Type: &schema.Type{Kind: schema.KindMap, Key: number, Elem: number}},
		{Name: "none", Type: &schema.Type{Kind: schema.KindOptional, Elem: number}},
	}}
	v, err := small.Decode([]byte("return {list={},map={7}}"), root)
	require.NoError(t, err)
	assert.Equal(t, `{"list":[],"map":{"1":7},"none":null}`, v.String())

	written, err := small.Encode(v, root)
	require.NoError(t, err)
	assert.Equal(t, `return {["list"]={},["map"]={[1]=7,},}`, string(written))

	_, err = small.Encode(schema.List(), &schema.Type{Kind: schema.KindAny})
	assert.ErrorContains(t, err, "with no type")
	_, err = small.Encode(schema.List(schema.Null()), nil)
	assert.ErrorContains(t, err, "nil is absence")
}

func TestUnifyGivesEachPlaceOneShape(t *testing.T) {
	first, err := small.Decode([]byte("return {list={},sparse={1},mixed={}}"), nil)
	require.NoError(t, err)
	second, err := small.Decode([]byte("return {list={1},sparse={[3]=1},mixed=false}"), nil)
	require.NoError(t, err)
	assert.Equal(t, `{"list":[],"mixed":{},"sparse":{"1":1}}`, unify([]schema.Value{first, second})[0].String())
}

var texts = []string{"", "a", "end", "two words", "\"q\" \\ '", "line\r\nbreak\t", "\x00\x7f1", "é😀", "a.b", "# x", " pad ", "12", "true", "\"12\"", "\xff"}

func drawSave(r *rand.Rand) schema.Value { return drawObject(r, 3) }

func drawObject(r *rand.Rand, depth int) schema.Value {
	var members []schema.Member
	for _, i := range r.Perm(len(texts))[:r.IntN(4)] {
		members = append(members, schema.Member{Key: textKey(texts[i]), Value: draw(r, depth-1)})
	}
	slices.SortFunc(members, func(a, b schema.Member) int { return strings.Compare(a.Key, b.Key) })
	return schema.Object(members...)
}

func draw(r *rand.Rand, depth int) schema.Value {
	switch kind := r.IntN(6); {
	case kind == 0 && depth > 0:
		return drawObject(r, depth)
	case kind == 1 && depth > 0:
		items := make([]schema.Value, 1+r.IntN(3))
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
