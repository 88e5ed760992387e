package xml

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/schema"
)

var usual = Definition.New(limit.Limits{})

func read(t *testing.T, text string, root *schema.Type) schema.Value {
	t.Helper()
	v, err := usual.Decode([]byte(text), root)
	require.NoError(t, err, text)
	return v
}

// content spells all but the root's name.
func content(v schema.Value) string { return formattest.Spelt(v.With(tagKey, schema.Value{})) }

const instance = ` xmlns:i="` + instanceSpace + `"`

var documents = map[string]string{
	`<s v='2'><a>1</a><b>1.50</b><c>true</c><d>False</d></s>`:                `{"@v":2,"a":1,"b":1.5f,"c":true,"d":capitalised(false)}`,
	`<s a="007" b="12e45" c="+1" d="99999999999999999999" e=""/>`:            `{"@a":"007","@b":"12e45","@c":"+1","@d":"99999999999999999999","@e":""}`,
	`<s><a>1</a><a>2</a><b/></s>`:                                            `{"a":[1,2],"b":{}}`,
	`<s><a>1</a><b x="y"/><a/></s>`:                                          `{"#children":[{"#tag":"a","#text":1},{"#tag":"b","@x":"y"},{"#tag":"a"}]}`,
	`<s>1<b/> </s>`:                                                          `{"#children":[{"#text":"1"},{"#tag":"b"},{"#text":" "}]}`,
	`<s><a n="x">hi</a></s>`:                                                 `{"a":{"@n":"x","#text":"hi"}}`,
	`<s><a>x<!-- no --><![CDATA[<&>]]>&lt;&#x41;&#1;</a></s>`:                `{"a":"x<&><A\u0001"}`,
	"<s a='1\r\n2'><b>\r\n </b><c> </c><d>x\r\ny&#13;</d></s>":               `{"@a":"1 2","b":{},"c":" ","d":"x\ny\r"}`,
	`<s><a>&#10;</a></s>`:                                                    `{"a":"\n"}`,
	`<s` + instance + `><a n="1" i:type="B"/><b i:nil="true"/></s>`:          `{"a":{"$type":"B","@n":1},"b":null}`,
	`<s xmlns="urn:a" xmlns:p="urn:b"><p:a p:type="1"/></s>`:                 `{"@xmlns":"urn:a","@xmlns:p":"urn:b","p:a":{"@p:type":1}}`,
	`<s z:Id="1"><a z:Ref="1" xsi:nil="true"/><b z:Size="0"/></s>`:           `{"$id":"1","a":{"$ref":"1"},"b":{}}`,
	`<s><Enemies><Enemy>1</Enemy></Enemies><Flags><int>1</int></Flags></s>`:  `{"Enemies":{"Enemy":[1]},"Flags":{"int":[1]}}`,
	`<s><Stats><Health>1</Health></Stats><key><int>1</int></key></s>`:        `{"Stats":{"Health":1},"key":{"int":1}}`,
	`<!DOCTYPE s [<!ENTITY e ">"><!-- ' -->]><?p?><s/><!-- end -->` + "\x00": `{}`,
	`<?xml version="1.0" encoding="utf-16"?><s>é</s>`:                        `{"#text":"é"}`,
	`<?xml version="1.0" encoding="ISO-8859-1"?><s>` + "\xe9</s>":            `{"#text":"é"}`,
	`<?xml version="1.0" encoding="windows-1251"?><s>` + "\xe9</s>":          `{"#text":"й"}`,
	"<\x00s\x00>\x00\xe9\x00<\x00/\x00s\x00>\x00":                            `{"#text":"é"}`,
}

func TestReadsAndWritesBack(t *testing.T) {
	for text, want := range documents {
		v := read(t, text, nil)
		assert.Equal(t, want, content(v), text)
		assert.Equal(t, "s", v.Get(tagKey).Text())
		assert.True(t, usual.Sniff([]byte(text)), text)

		written, err := usual.(format.Imitator).Like([]byte(text)).Encode(v, nil)
		require.NoError(t, err, text)
		assert.Equal(t, v.String(), read(t, string(written), nil).String())
		assert.Equal(t, declarationOf([]byte(text)), declarationOf(written))
	}
}

func TestRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		"":                   "cut off",
		"<s><a>1":            `cut off before </a>`,
		"<s>\n<a></b></s>":   "line 2, column 4: <a> is closed by </b>",
		"<s/><t/>":           "more after the end",
		`<s a="1" a="2"/>`:   `"@a" twice`,
		`<s a=1/>`:           "but found '1'",
		`<s>this & that</s>`: "must be written &amp;",
		`<s>&#xD800;</s>`:    "neither a character",
		"<s>\xff</s>":        "column 4: the text is not UTF-8",
		`<s><!-- </s>`:       "a comment has no",
		`<!DOCTYPE s [<!ENTITY e "x">]><s>&e;</s>`: "no other is expanded",
		strings.Repeat("<a>", 10_001):              "nested more than",
	} {
		_, err := usual.Decode([]byte(text), nil)
		assert.ErrorContains(t, err, cause)
	}
}

func TestSniff(t *testing.T) {
	for text, want := range map[string]bool{
		`<?xml version="1.0"?><s><a`:                 true,
		`<s><a>1</a><b>2</b><c>3</c><d`:              true,
		"<s>" + strings.Repeat("x", 1<<16):           true,
		`<p align="center"><img src="a.png"/></p>`:   false,
		`<!DOCTYPE html><html><body></body></html>`:  false,
		`<info><a/><b/><c/></info> the game started`: false,
		"<alice> hello\n<bob> hello\n":               false,
		"<<<<<<< HEAD":                               false,
	} {
		assert.Equal(t, want, usual.Sniff([]byte(text)), "%.50s", text)
	}
}

// Each pair is one place as two saves have it, and what the first must become.
var ambiguities = [][3]string{
	{`<a>1</a>`, `<a>1</a><a>2</a>`, `{"a":[1]}`},
	{`<l/>`, `<l><a>1</a><a>2</a></l>`, `{"l":{"a":[]}}`},
	{`<a>1.10</a>`, `<a>x</a>`, `{"a":"1.10"}`},
	{`<a>True</a>`, `<a>x</a>`, `{"a":"True"}`},
	{`<a/>`, `<a>x</a>`, `{"a":""}`},
	{`<a>-INF</a>`, `<a>1.5</a>`, `{"a":-Inff}`},
	{`<a n="1"/>`, `<a n="1">x</a>`, `{"a":{"@n":1,"#text":""}}`},
	{`<a>x</a>`, `<a n="1">x</a>`, `{"a":{"#text":"x"}}`},
	{`<a>x</a>`, `<a><b>x</b></a>`, `{"a":"x"}`},
	{`<a/><b/>`, `<a/><b/><a/>`, `{"#children":[{"#tag":"a"},{"#tag":"b"}]}`},
}

func TestASeriesAndAnExpectedSaveSettleAlike(t *testing.T) {
	for _, c := range ambiguities {
		first, second := read(t, "<s>"+c[0]+"</s>", nil), read(t, "<s>"+c[1]+"</s>", nil)
		before := content(first)
		assert.Equal(t, c[2], content(unify([]schema.Value{first, second})[0]))
		assert.Equal(t, c[2], content(alignFiles(second, first)))
		assert.Equal(t, before, content(first))
	}
}

func TestATypeSettles(t *testing.T) {
	structOf := func(name string, field *schema.Type) *schema.Type {
		return &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{{Name: name, Type: field}}}
	}
	text, number := &schema.Type{Kind: schema.KindString}, &schema.Type{Kind: schema.KindInt32}
	texts := &schema.Type{Kind: schema.KindList, Elem: text}
	assert.Equal(t, `{"a":["123"]}`, content(read(t, `<s><a>123</a></s>`, structOf("a", texts))))
	assert.Equal(t, `{"a":[null]}`, content(read(t, `<s><a xsi:nil="true"/></s>`, structOf("a", texts))))
	assert.Equal(t, `{"a":[]}`, content(read(t, `<s/>`, structOf("a", texts))))
	assert.Equal(t, `{"a":""}`, content(read(t, `<s><a/></s>`, structOf("a", text))))
	assert.Equal(t, `{"Item":7}`, content(read(t, `<Items><Item> 007 </Item></Items>`, structOf("Item", number))))
}

func TestPrefixesAreNoChange(t *testing.T) {
	want := read(t, `<s xmlns:a="urn:x"><a:n xsi:type="a:T">1</a:n></s>`, nil)
	got := read(t, `<s><b:n xmlns:b="urn:x" xsi:type="b:T">1</b:n></s>`, nil)
	assert.True(t, want.Equal(alignFiles(want, got)), alignFiles(want, got).String())
}

func TestFlawsAndPadding(t *testing.T) {
	file := []byte(usualDeclaration + "<s><a>x</a></s>")
	for _, flaw := range flaws(file, 0, 5) {
		_, err := Definition.New(limit.Limits{Nesting: 5}).Decode(flaw.Make(), nil)
		assert.Equal(t, flaw.Control == nil, err != nil, flaw.Name)
	}
	assert.Len(t, pad(file, 9), len(file)+9)
	assert.Equal(t, `{"a":"x"}`, content(read(t, string(pad(file, 9)), nil)))
}

func drawScalar(r *rand.Rand) schema.Value {
	texts := []string{"a b", " ", "\n", "x\r\n\ty", `<"'&>`, "]]>", "é😀", "\x00", "01", "true "}
	return []schema.Value{
		schema.String(texts[r.IntN(len(texts))]), schema.Int(r.Int64() - r.Int64()), schema.Uint(r.Uint64()), schema.Float(r.NormFloat64()),
		schema.Bool(r.IntN(2) == 0), capitalised.On(schema.Bool(r.IntN(2) == 0)),
	}[r.IntN(6)]
}

func drawElement(r *rand.Rand, depth int) schema.Value {
	if depth == 0 {
		return []schema.Value{drawScalar(r), drawScalar(r), schema.Null(), schema.Object()}[r.IntN(4)]
	}
	child := func() schema.Value { return drawElement(r, r.IntN(depth)) }
	v := schema.Object().With(typeKey, schema.String("xsd:T")).With("@n", drawScalar(r))
	switch r.IntN(3) {
	case 0:
		return v.With(textKey, drawScalar(r))
	case 1:
		return v.With(childrenKey, schema.List(tagged("a", child()), tagged("b", child()), tagged("a", child())))
	}
	return v.With("one", child()).With("many", schema.List(child(), child()))
}

func TestWriteThenRead(t *testing.T) {
	formattest.WriteThenRead(t, &Definition, func(r *rand.Rand) schema.Value { return tagged("s", drawElement(r, 4)) })
}

func FuzzDecode(f *testing.F) {
	var seeds []string
	for text := range documents {
		seeds = append(seeds, text)
	}
	formattest.Fuzz(f, &Definition, seeds...)
}
