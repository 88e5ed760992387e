package ini

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var small = Definition.New(limit.Limits{Nesting: 20, Inflated: 1 << 16})

var readable = []struct{ file, value string }{
	{"[s]\ra=TRUE\rb=\"false\"\r", `{"s":{"a":upper-case(true),"b":quoted(false)}}`},
	{"top=1\n[a b]\nname=Bob Smith\nrate=0.5\non=true\nid=007\nnone=\n", `{"top":1,"a b":{"name":"Bob Smith","rate":0.5f,"on":true,"id":"007","none":""}}`},
	{"; note\r\n[s] ; note\r\n\r\n  a = True ; note\r\n  b = Player #1\r\n# note\r\n  c = #ff0000", `spaced({"s":{"a":capitalised(true),"b":"Player #1","c":"#ff0000"}})`},
	{"[s]\ngold=\"12.000000\"\nname=\"a ; b\" ; note\nq='say \"hi\"'\n", `{"s":{"gold":quoted(12f),"name":quoted("a ; b"),"q":single-quoted("say \"hi\"")}}`},
	{"[s]\nk=1\nk=2\n[t]\n[t]\nmod:item=3\n", `{"s":{"k":[1,2]},"t":[{},{"mod:item":3}]}`},
	{"[s]\nat: 12:30\ntext: one\n\ttwo\n", `colons({"s":{"at":"12:30","text":multiline("one\ntwo")}})`},
	{"#Save\n#Tue Mar 05 10:00:00 CET 2024\na\\ b=C\\:\\\\d\nname=\\u00E9\\uD83D\\uDE00\nlong=1\\\n  2\n", `properties({"a b":"C:\\d","name":"é😀","long":12})`},
}

func TestReadsAndWritesBack(t *testing.T) {
	for _, c := range readable {
		formattest.Reads(t, &Definition, c.file, c.value)
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ file, message string }{
		{"[s]\na=1\njunk\n", "line 3, column 1: expected a key"},
		{"[s\n", "line 1, column 1: expected a section's name"},
		{"=1", "expected a key"},
		{"#Tue Mar 05 10:00:00 CET 2024\na=\\u12", "four hexadecimal"},
	} {
		_, err := small.Decode([]byte(c.file), nil)
		assert.ErrorContains(t, err, c.message, c.file)
	}
}

func TestSniff(t *testing.T) {
	formattest.Sniffs(t, &Definition, true,
		"[Game]\n\nHighscore=70\n",
		"score=70",
		"a.b=x\nc=y z\n",
		"[s]\na: 1\n",
		"#Tue Mar 05 10:00:00 CET 2024\na=b\n",
	)
	formattest.Sniffs(t, &Definition, false,
		"",
		"Dear diary,\ntoday I played.\n",
		`{"a": 1}`,
		"eyJhIjoxfQ==\n",
		"a: 1\nb: 2\n",
		"[Notes]\nTodo: buy some milk\n",
		"[gd_resource type=\"Resource\"]\n[resource]\na = 1\n",
		"time=1 msg=a\ntime=2 msg=b\ntime=3 msg=c\n",
		"[INFO] started\n",
		"So we see that x = 1\n",
		"version=3\n{\"a\":1}\n",
	)
}

func TestKeepsWhatOtherReadersMind(t *testing.T) {
	for _, file := range []string{
		"[s]\ngold=\"12.000000\"\nname=\"Bob\"\n\n[t]\nk=1\nk=2\n",
		"a = True\nb = 1.50\n",
	} {
		v, err := small.Decode([]byte(file), nil)
		require.NoError(t, err)
		written, err := small.Encode(v, nil)
		require.NoError(t, err)
		assert.Equal(t, file, string(written))
	}
}

func TestPaddingChangesNoValue(t *testing.T) { formattest.Pads(t, &Definition, "[s]\na=1\n") }

func TestTypeSettlesTextAndLists(t *testing.T) {
	text := &schema.Type{Kind: schema.KindString}
	root := &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{
		{Name: "name", Type: text},
		{Name: "tags", Type: &schema.Type{Kind: schema.KindList, Elem: text}},
	}}
	const want = `{"name":"1.10","tags":["True"]}`
	file := []byte("name=1.10\ntags=True\n")
	typed, err := small.Decode(file, root)
	require.NoError(t, err)
	assert.Equal(t, want, typed.String())

	untyped, err := small.Decode(file, nil)
	require.NoError(t, err)
	other, err := small.Decode([]byte("name=Bob\ntags=a\ntags=b\n"), nil)
	require.NoError(t, err)
	assert.Equal(t, want, unify([]schema.Value{untyped, other})[0].String())
}

func TestRefusesToWriteWhatWouldBeMisread(t *testing.T) {
	for _, v := range []schema.Value{
		schema.String("a\nb=1"), schema.String(" a"), schema.String("a ; b"), quoted.On(schema.String(`a"b`)), schema.Null(), schema.List(),
	} {
		_, err := small.Encode(schema.Object(schema.Member{Key: "k", Value: v}), nil)
		assert.Error(t, err, v.String())
	}
}

func drawSave(r *rand.Rand) schema.Value {
	sections := drawSection(r).Members()
	for i := range r.IntN(3) {
		sections = append(sections, schema.Member{Key: "section " + strconv.Itoa(i), Value: drawSection(r)})
	}
	if r.IntN(2) == 0 {
		return spaced.On(schema.Object(sections...))
	}
	return schema.Object(sections...)
}

func drawSection(r *rand.Rand) schema.Value {
	values := []schema.Value{
		schema.Int(r.Int64()), schema.Float(r.NormFloat64() * 1e15), schema.Bool(true), capitalised.On(schema.Bool(false)),
		schema.String(""), schema.String("a=b: é"), quoted.On(schema.String(" a ; b ")), quoted.On(schema.Float(r.Float64())),
		multiline.On(schema.String("a\nb")), schema.List(schema.Int(1), schema.String("x")),
	}
	var members []schema.Member
	for i := range 1 + r.IntN(5) {
		members = append(members, schema.Member{Key: "key." + strconv.Itoa(i), Value: values[r.IntN(len(values))]})
	}
	return schema.Object(members...)
}

func TestWriteThenRead(t *testing.T) { formattest.WriteThenRead(t, &Definition, drawSave) }

func FuzzDecode(f *testing.F) {
	var seeds []string
	for _, c := range readable {
		seeds = append(seeds, c.file)
	}
	formattest.Fuzz(f, &Definition, seeds...)
}
