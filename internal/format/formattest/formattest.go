// Package formattest has the checks that every codec passes.
package formattest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Spelt shows a value with its order and its wires, as in {"hp":int16(3)}.
func Spelt(v schema.Value) string {
	text := v.String()
	if number, isNumber := v.Float(); isNumber && v.Kind() == schema.FloatValue {
		text = strconv.FormatFloat(number, 'g', -1, 64) + "f"
	} else if isNumber {
		text = v.Key()
	}
	if v.IsContainer() {
		inside := ""
		for _, item := range v.Items() {
			inside += "," + Spelt(item)
		}
		for _, m := range v.Members() {
			inside += "," + strconv.Quote(m.Key) + ":" + Spelt(m.Value)
		}
		text = text[:1] + inside[min(1, len(inside)):] + text[len(text)-1:]
	}
	if wire := format.WireOf(v); wire != 0 {
		return fmt.Sprintf("%s(%s)", wire, text)
	}
	return text
}

// WriteThenRead checks that each of some hundreds of seeded values is read as it was written.
func WriteThenRead(t *testing.T, d *format.Definition, draw func(*rand.Rand) schema.Value) {
	t.Helper()
	codec := d.New(limit.Limits{})
	for seed := range uint64(300) {
		want := draw(rand.New(rand.NewPCG(seed, 0)))
		data, err := codec.Encode(want, nil)
		require.NoError(t, err, "seed %d: %s", seed, Spelt(want))
		got, err := codec.Decode(data, nil)
		require.NoError(t, err, "seed %d: %q", seed, data)
		require.Equal(t, Spelt(want), Spelt(got), "seed %d: %q", seed, data)
	}
}

// Fuzz checks that no file breaks the codec, and that whatever it reads it writes and reads again as the same.
func Fuzz(f *testing.F, d *format.Definition, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	codec := d.New(limit.Limits{Inflated: 1 << 20, Nesting: 100})
	f.Fuzz(func(t *testing.T, data []byte) {
		codec.Sniff(data)
		want, err := codec.Decode(data, nil)
		if err != nil {
			return
		}
		written, err := codec.Encode(want, nil)
		require.NoError(t, err)
		got, err := d.New(limit.Limits{}).Decode(written, nil)
		require.NoError(t, err, "%q", written)
		require.Equal(t, Spelt(want), Spelt(got), "%q", written)
	})
}
