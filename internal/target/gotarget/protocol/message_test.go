package protocol

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

func TestValuesCrossThePipeUnchanged(t *testing.T) {
	huge, _ := schema.Number("123456789012345678901234567890")
	v := schema.List(
		schema.Null(), schema.Bool(true), schema.Int(math.MinInt64), schema.Uint(math.MaxUint64), huge, schema.Float(0.1),
		schema.Float(math.NaN()), schema.Float(math.Inf(-1)), schema.Object().With("\x00", schema.String("\xff")),
	)
	assert.Equal(t, v.String(), (&decoder{rest: appendValue(nil, v)}).value().String())
}

// If these bytes change, Version has to.
func TestTheWireIsThatOfVersion4(t *testing.T) {
	m := &Message{
		Kind: AskSaveAndLoad, Allowance: 5, Memory: 6, InJSON: true, Rules: "r", Text: "t", Data: []byte("d"),
		Save: formats.SingleFile([]byte("s")), Value: schema.Object().With("k", schema.List(schema.Int(1), schema.Float(2), schema.String("x"))),
	}
	const want = "M\x24\x00\x00\x00\x03\x05\x06\x02\x01\x01r\x01t\x01d\x01\x00\x01s\x00" +
		"\x07\x01\x01k\x06\x03\x03\x01\x04\x00\x00\x00\x00\x00\x00\x00\x40\x05\x01x"
	assert.Equal(t, want, string(m.AppendTo(nil, "M")))
	assert.Equal(t, []Kind{12, 13, 15, 22}, []Kind{AskPlay, Ready, Saved, Hung})
	assert.Equal(t, "4", Version)
}

// A field of a kind that the codec lacks panics here, and a new field changes the bytes, and so needs a new Version.
func TestEveryFieldOfAScriptCrossesThePipe(t *testing.T) {
	var sent struct {
		Step   target.Step
		Result target.Result
	}
	fillFields(reflect.ValueOf(&sent).Elem(), 0)
	sent.Step.Meanwhile.Allowed, sent.Result.Losses = []string{}, nil
	data := Encode(sent)
	received, err := decodeLike(sent, data)
	require.NoError(t, err)
	assert.Equal(t, sent, received)
	assert.Len(t, data, 248)

	_, err = decodeLike(sent, data[:len(data)-1])
	assert.ErrorIs(t, err, errGarbled)
}

func decodeLike[T any](_ T, data []byte) (T, error) { return Decode[T](data) }

func fillFields(x reflect.Value, pointers int) {
	switch kind := x.Kind(); {
	case x.Type() == reflect.TypeFor[schema.Value]():
		x.Set(reflect.ValueOf(schema.Int(3)))
	case kind == reflect.Struct:
		for i := range x.NumField() {
			fillFields(x.Field(i), pointers)
		}
	case kind == reflect.Pointer && pointers > 0:
	case kind == reflect.Pointer:
		x.Set(reflect.New(x.Type().Elem()))
		fillFields(x.Elem(), pointers+1)
	case kind == reflect.Slice:
		x.Set(reflect.MakeSlice(x.Type(), 1, 1))
		fillFields(x.Index(0), pointers)
	case kind == reflect.Map:
		x.Set(reflect.ValueOf(map[string]int{"k": 2}))
	case kind == reflect.String:
		x.SetString("s")
	case kind == reflect.Bool:
		x.SetBool(true)
	default:
		x.Set(reflect.ValueOf(-5).Convert(x.Type()))
	}
}
