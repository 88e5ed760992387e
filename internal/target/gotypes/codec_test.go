package gotypes_test

import (
	"image"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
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

func TestValuesSurviveConversion(t *testing.T) {
	model := describe[Hoard](t, gotypes.JSON)
	cases, err := generators.New(model.Schema, generators.Options{MaxSize: 1500}).Cases(1)
	require.NoError(t, err)
	for i := range cases.Planned() + 20 {
		v, err := cases.At(i)
		require.NoError(t, err)
		state, err := model.ToGo(v)
		require.NoError(t, err)
		read := model.FromGo(state)
		require.Empty(t, model.Schema.Compare(v, read))
	}
}
