package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/schema"
)

var namedTypes = []string{
	"P: {fields: {k: string, n: int8}}", "U: {union: {p: P, s: string}, tag: t}",
	"N: {fields: {id: {type: int8, id: true}, next: optional<ref<N>>}}",
}

func TestCompare(t *testing.T) {
	for _, test := range []struct{ field, expected, actual, want string }{
		{"int64", "3", "3.0", ""},
		{"int64", "9007199254740993", "9007199254740992.0", "/x"},
		{"uint64", "18446744073709551615", "-1", "/x"},
		{"int32", "3", `"3"`, "/x"},
		{"bool", "false", "0", "/x"},
		{"float32", "0.1", "0.10000000149011612", ""},
		{"float64", "0.1", "0.10000000149011612", "/x"},
		{"float64", ".nan", ".nan", ""},
		{"float64", ".inf", "null", "/x"},
		{"string", `" a"`, "a", "/x"},
		{"time", `"2020-01-01T05:30:00+05:30"`, `"2020-01-01T00:00:00Z"`, ""},
		{"{type: int8, volatile: true}", "1", "2", ""},
		{"list<int8>", "[1, 2]", "[2, 1]", "/x/*"},
		{"list<int8>", "[1]", "[1, 1]", "/x"},
		{"list<int8>", "[]", "null", "/x"},
		{"set<int8>", "[1, 2]", "[2, 1]", ""},
		{"set<P>", "[{k: a, n: 1}, {k: b, n: 2}]", "[{k: b, n: 3}, {k: a, n: 1}]", "/x/*/n"},
		{"{type: list<P>, key: k}", "[{k: a, n: 1}, {k: b, n: 2}]", "[{k: b, n: 2}, {k: a, n: 1}]", ""},
		{"{type: list<P>, key: k}", "[{k: a, n: 1}]", "[{k: a, n: 1}, {k: a, n: 1}]", "/x/*"},
		{"'map<string,int8>'", "{a: 1, b: 2}", "{b: 2, a: 1}", ""},
		{"'map<string,int8>'", "{a: 1}", "{a: 1, b: 2}", "/x/*"},
		{"P", "{k: a, n: 1}", "{k: a, N: 1}", "/x/n +/x/N"},
		{"optional<P>", "{k: a, n: 1}", "null", "/x"},
		{"U", "{t: s, value: a}", "{t: p, k: a, n: 1}", "/x/t"},
		{"list<U>", "[{t: p, k: a, n: 1}, {t: s, value: a}]", "[{n: 2, k: a, t: p}, {t: s, value: b}]", "/x/t=p/n /x/t=s/value"},
		{"{fields: {a: {type: int8, absent: 0}}}", "{a: 0}", "{}", ""},
		{"{fields: {a: {type: int8, absent: 0}}}", "{}", "{a: 1}", "/x/a"},
		{"{fields: {a: {type: int8, omittable: true}}}", "{}", "{a: 1}", ""},
		{"{fields: {a: {type: optional<int8>}}}", "{a: null}", "{}", "/x/a"},
		{"any", "{a: [1]}", "{a: [2]}", "/x/*/*"},
	} {
		var got []string
		s := parse(t, withFields("x: "+test.field, namedTypes...))
		for _, d := range s.Compare(value(t, "{x: "+test.expected+"}"), value(t, "{x: "+test.actual+"}")) {
			got = append(got, map[bool]string{true: "+"}[d.Undeclared]+d.Pattern)
		}
		assert.Equal(t, test.want, strings.Join(got, " "), "%+v", test)
	}
}

func TestValidate(t *testing.T) {
	for _, test := range []struct{ field, saved, want string }{
		{"list<N>", "[{id: 1, next: 2}, {id: 2, next: 1}]", ""},
		{"list<N>", "[{id: 1, next: 3}]", "/x/0/next: nothing has the id 3"},
		{"list<N>", "[{id: 1, next: null}, {id: 1, next: null}]", "/x/1/id: the id 1 is used twice"},
		{"uint8", "256", "256 is outside 0 to 255"},
		{"int8", "1.5", "not a valid int8"},
		{"float32", "1e39", "is outside"},
		{"float64", ".nan", "is outside"},
		{"bytes", `"*"`, "not a valid bytes"},
		{"set<int8>", "[1, 1.0]", "an earlier item is the same"},
		{"'map<uint8,bool>'", `{"-1": true}`, "/x/-1: -1 is outside"},
		{"P", "{k: a}", "/x/n: missing"},
		{"P", "{k: a, n: 1, more: 2}", ""},
		{"U", "{t: q}", "not a valid U"},
		{"{slots: bool, names: [a]}", "[]", "0 slots in place of 1"},
		{"{type: list<U>, always: s}", "[]", `no item is a "s"`},
		{"{type: string, length: 2}", "🐉é", ""},
		{"{type: int8, seen: [1]}", "2", ""},
	} {
		err := parse(t, withFields("x: "+test.field, namedTypes...)).Validate(value(t, "{x: "+test.saved+"}"))
		if test.want == "" {
			assert.NoError(t, err, test)
		} else {
			assert.ErrorContains(t, err, test.want, test)
		}
	}
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	v := value(t, "[{type: money, value: 1}, {type: version, value: {a/b: x}}]")
	edited := v.WithAt("/type=version/value/a~1b", schema.Int(2)).WithAt("/0", schema.Value{})
	assert.JSONEq(t, `[{"type":"version","value":{"a/b":2}}]`, edited.String())
	assert.Equal(t, "x", v.At("/1/value/a~1b").Text())
	assert.False(t, v.At("/2/value").Exists())
}
