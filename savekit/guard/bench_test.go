package guard_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
)

// longestEntry holds as many items as the limit lets through.
func longestEntry(item string) string {
	const start, end = `{"GUID":"chest-1","Data":{"$type":"Chest","items":[`, `null]}}`
	count := (guard.MaxLength - len(start+end)) / len(utf16.Encode([]rune(item+",")))
	return start + strings.Repeat(item+",", count) + end
}

// BenchmarkCheckText times all that Apply does to an entry's text before it parses it.
func BenchmarkCheckText(b *testing.B) {
	world, err := savekit.New(savekit.Game{Concerns: []savekit.Concern{{GUID: "7d1e52c8-0b6a-4f93-a5c4-38e9f0b2d617"}}})
	require.NoError(b, err)
	for _, shape := range []struct{ name, item string }{
		{"objects", `{"$type":"Items.Lamp","id":1204,"name":"Old \"lamp\"","at":[1.5,-20.25,3],"lit":true}`},
		{"numbers", `1204,-20.25`},
		{"accents", `{"name":"Lampe à pétrole 😀","note":"油灯","count":12}`},
	} {
		b.Run(shape.name, func(b *testing.B) {
			text := longestEntry(shape.item)
			data := []byte(text)
			measure := func(name string, passes func() bool) {
				b.Run(name, func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					b.ReportAllocs()
					for b.Loop() {
						if !passes() {
							b.Fatal("the entry is refused")
						}
					}
				})
			}
			measure("savekit", func() bool { return world.Guards.Text(text) == nil })
			measure("json.Valid", func() bool { return json.Valid(data) })
		})
	}
}
