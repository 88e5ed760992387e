package gvas_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/schema"
)

const bargeTypes = `
  Barge:
    fields:
      Fuel: int32
      Moored: bool
      Flag: {type: string, wire: Name}
      Tide: {enum: ["ETide::Ebb", "ETide::Flood"]}
      Depths: {type: list<uint8>, length: [0, 3]}
      Photo: {type: bytes, length: [0, 3]}
      Crates: {type: list<Crate>, length: [0, 3]}
      Berths: {type: "map<int32,Vector>", length: [0, 3]}
      Lamps: {type: set<LinearColor>, length: [0, 3]}
      Pilot: optional<string>
  Crate: {fields: {Weight: float64, Label: {type: string, length: [0, 9]}}}
  Vector: {fields: {X: float32, Y: float32, Z: float32}}
  LinearColor: {fields: {R: float32, G: float32, B: float32, A: float32}}
`

func TestHandWrittenSchemas(t *testing.T) {
	for name, head := range map[string]string{
		"properties alone": "root: Barge\ntypes:",
		"UE 5.4":           "root: Save\ntypes:\n  Save: {fields: {header: {fields: {ue5: {type: int32, const: 1012}}}, properties: Barge}}",
	} {
		t.Run(name, func(t *testing.T) {
			s, err := schema.Parse("schema.yaml", []byte(head+bargeTypes))
			require.NoError(t, err)
			cases, err := generators.New(s, generators.Options{}).Cases(1)
			require.NoError(t, err)
			for i := range 60 {
				v, _ := cases.At(i)
				data, err := gvas.Codec{}.Encode(v, s.Root)
				require.NoError(t, err)
				back, err := gvas.Codec{}.Decode(data, s.Root)
				require.NoError(t, err)
				require.NoError(t, s.Validate(back))
				for _, d := range s.Compare(v, back) {
					require.True(t, d.Undeclared, "case %d, %s: %s and %s", i, d.Path, d.Expected, d.Actual)
				}
				again, err := gvas.Codec{}.Encode(back, s.Root)
				require.NoError(t, err)
				require.Equal(t, data, again)
			}
		})
	}
}

func TestTagsComeFromTheSchema(t *testing.T) {
	s, err := schema.Parse("schema.yaml", []byte("root: B\ntypes:\n  B: {fields: {Fuel: uint16, Flag: {type: string, wire: Name}}}"))
	require.NoError(t, err)
	data, err := gvas.Codec{}.Encode(object("Fuel", 3, "Flag", "x", "Extra", 1.5), s.Root)
	require.NoError(t, err)
	assert.Equal(t, `{"/Script/Game.B":{"Fuel":"UInt16","Flag":"Name","Extra":"Double"}}`, read(t, data).Get("types").String())
}
