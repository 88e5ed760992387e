package unread

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
)

func countOf(t *testing.T, data []byte) *Count {
	format := formats.Detect(data)
	value, err := format.Decode(data, nil)
	require.NoError(t, err)
	plain, err := formats.Plain(format, data)
	require.NoError(t, err)
	var c Count
	c.Add("", format, engine.Save{Data: plain, Value: value})
	return &c
}

func TestAnUnrealSavesByteArraysAndTailAreUnread(t *testing.T) {
	v, err := json.Parse(fmt.Appendf(nil, `{
		"header": {"saveVersion": 1, "ue4": 522, "engine": {"major": 4, "minor": 27, "patch": 0, "changelist": 0, "branch": ""}, "class": "Hero"},
		"properties": {"Gold": 5, "Flags": "AQID", "World": %q}, "tail": {"$raw": "AAAAAAECAwQ="},
		"types": {"Hero": {"Gold": "Int", "Flags": "Array(Byte)", "World": "Array(Byte)"}}}`, base64.StdEncoding.EncodeToString(make([]byte, 50000))))
	require.NoError(t, err)
	data, err := gvas.Codec{}.Encode(v, nil)
	require.NoError(t, err)
	c := countOf(t, data)
	var places []string
	for _, place := range c.Places() {
		places = append(places, fmt.Sprint(place.Path, " ", place.Bytes))
	}
	assert.Equal(t, []string{"/properties/World 50000", "/tail 8", "/properties/Flags 3"}, places)
	assert.Greater(t, c.Percent(), 99.0)
}

func TestCompressionDoesNotChangeAnAGSSavesCount(t *testing.T) {
	engine := agstest.Engines[len(agstest.Engines)-1]
	packed := countOf(t, agstest.New().Save(engine))
	engine.Compressed = false
	plain := countOf(t, agstest.New().Save(engine))
	assert.Positive(t, plain.Bytes)
	assert.Equal(t, [2]int{plain.Bytes, plain.Size}, [2]int{packed.Bytes, packed.Size})
	assert.Zero(t, countOf(t, agstest.New().Project()).Bytes)
}

func TestAShareIsNeverRoundedToNoneOrAll(t *testing.T) {
	const whole = 1e7
	assert.Equal(t, []float64{0, 0.01, 99.99, 100}, []float64{Percent(0, whole), Percent(1, whole), Percent(whole-1, whole), Percent(whole, whole)})
}
