package gvas_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/schema"
)

// requireAdoptable requires that saves fit the schema inferred from them, and do not differ from themselves.
func requireAdoptable(t *testing.T, files ...[]byte) {
	t.Helper()
	var side engine.Side
	for _, data := range files {
		side.Saves = append(side.Saves, engine.Save{Data: data, Value: read(t, data)})
	}
	comparison, err := gvas.Definition.Engine.Diff(side, side)
	require.NoError(t, err)
	require.Empty(t, comparison.Changes)

	text := gvas.Definition.Engine.Infer([]engine.Samples{{Label: "1", Saves: side.Values()}}, "").History[0].Schema.Marshal()
	s, err := schema.Parse("schema.yaml", text)
	require.NoError(t, err, "%s", text)
	for _, data := range files {
		v, err := gvas.Codec{}.Decode(data, s.Root)
		require.NoError(t, err)
		require.NoError(t, s.Validate(v))
		again, err := gvas.Codec{}.Like(data).Encode(v, s.Root)
		require.NoError(t, err)
		require.Equal(t, data, again)
	}
}

func TestAnySavesCanBeAdopted(t *testing.T) {
	for _, r := range releases {
		for seed := range uint64(3) {
			requireAdoptable(t, randomSave(r, seed).data)
			requireAdoptable(t, randomSave(r, seed).data, randomSave(ue4, seed+1).data)
		}
	}
}
