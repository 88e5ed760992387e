package xml

import (
	"math"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// capitalised is a bool as .NET's ToString writes it.
var capitalised = format.NewWire("capitalised")

var nonFinite = []string{"NaN", "INF", "-INF"}

// scalar reads text as a bool or a number if that is written back the same.
func scalar(text string) schema.Value {
	switch text {
	case "true", "false":
		return schema.Bool(text == "true")
	case "True", "False":
		return capitalised.On(schema.Bool(text == "True"))
	}
	if number, isNumber := unstated.Number(text); isNumber {
		return number
	}
	return schema.String(text)
}

// spelling is the reverse of [scalar].
func spelling(v schema.Value) string {
	switch f, _ := v.Float(); {
	case v.Kind() == schema.StringValue:
		return v.Text()
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "INF"
	case math.IsInf(f, -1):
		return "-INF"
	case v.Kind() == schema.BoolValue && format.WireOf(v) == capitalised:
		return strings.ToUpper(v.String()[:1]) + v.String()[1:]
	}
	return v.String()
}

func isScalar(v schema.Value) bool {
	return v.Exists() && v.Kind() != schema.NullValue && !v.IsContainer()
}

func isNumber(v schema.Value) bool {
	return v.Kind() == schema.IntValue || v.Kind() == schema.FloatValue
}

func isEmptyElement(v schema.Value) bool { return v.Kind() == schema.ObjectValue && v.Len() == 0 }

// bare takes text out of an object that holds nothing else.
func bare(v schema.Value) schema.Value {
	if members := v.Members(); len(members) == 1 && members[0].Key == textKey {
		return members[0].Value
	}
	return v
}

// asText, like the other conversions, leaves alone what cannot be read so.
func asText(v schema.Value) schema.Value {
	switch v := bare(v); {
	case isEmptyElement(v):
		return schema.String("")
	case isScalar(v):
		return schema.String(spelling(v))
	}
	return v
}

// asNumber also takes the spellings that [scalar] leaves as text, such as 007 and INF.
func asNumber(v schema.Value) schema.Value {
	v = bare(v)
	text := strings.Trim(v.Text(), spaces)
	if number := scalar(text); isNumber(number) {
		return number
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return schema.Int(n)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return schema.Float(f)
	}
	return v
}

func asBool(v schema.Value) schema.Value {
	v = bare(v)
	if b := scalar(strings.Trim(v.Text(), spaces)); b.Kind() == schema.BoolValue {
		return b
	}
	return v
}
