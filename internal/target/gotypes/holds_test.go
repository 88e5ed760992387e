package gotypes_test

import (
	"image"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

type Hoard struct {
	image.Point
	Flag    bool
	Small   int8
	Wide    uint64
	Single  float32
	Double  float64 `compat:"nonfinite"`
	Name    string  `json:",omitempty"`
	Blob    []byte
	When    time.Time
	Count   *int
	Pair    [2]uint16
	Prices  map[string]float64 `compat:"length=0..40"`
	ByLevel map[int8][]string  `compat:"length=0..3"`
	Inner   []*Hoard           `compat:"length=0..2"`
}

// edits returns v with each of its parts changed in turn.
func edits(v schema.Value, pointer string) (all []schema.Value) {
	switch part := v.At(pointer); {
	case len(part.Items()) > 0:
		all = append(all, v.WithAt(pointer+"/0", schema.Value{}))
		for i := range min(3, len(part.Items())) {
			all = append(all, edits(v, pointer+"/"+strconv.Itoa(i))...)
		}
	case len(part.Members()) > 0:
		first := part.Members()[0]
		all = append(all, v.WithAt(pointer, part.With(first.Key, schema.Value{}).With("99", first.Value)))
		for _, m := range part.Members() {
			all = append(all, edits(v, schema.Join(pointer, m.Key))...)
		}
	default:
		for _, other := range []schema.Value{schema.Null(), schema.Bool(!part.Bool()), schema.Int(77), schema.Float(7.5), schema.String(part.Text() + "AAAA")} {
			all = append(all, v.WithAt(pointer, other))
		}
	}
	return all
}

func TestHoldsAgreesWithComparingTheValues(t *testing.T) {
	model := describe[Hoard](t, gotypes.JSON)
	cases, err := generators.New(model.Schema, generators.Options{MaxSize: 1500}).Cases(1)
	require.NoError(t, err)
	unequal := 0
	for i := range cases.Planned() + 20 {
		v, err := cases.At(i)
		require.NoError(t, err)
		state, err := model.ToGo(v)
		require.NoError(t, err)
		read := model.FromGo(state)
		require.Empty(t, model.Schema.Compare(v, read))
		require.True(t, model.Holds(state, v), "%s", v)
		for _, other := range edits(v, "") {
			if len(model.Schema.Compare(other, read)) > 0 {
				unequal++
				require.False(t, model.Holds(state, other), "%s\n%s", v, other)
			}
		}
	}
	require.Greater(t, unequal, 1000)
	require.False(t, model.Holds(reflect.ValueOf((*Hoard)(nil)), schema.Object()))
}
