package infer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

func TestExcerptsStayFewAndSmallAndOutliveTheirFiles(t *testing.T) {
	var excerpter Excerpter
	for range fewestWhole {
		_, isCut := excerpter.Cut(schema.Object().With("version", schema.Int(1)), mostWhole)
		require.False(t, isCut)
	}

	var last schema.Value
	held := 0
	for n := range 150 {
		var units, owners []string
		for i := range 1000 + n {
			units = append(units, fmt.Sprintf(`{"id":%d,"hp":1.5,"grid":[[1,2],[3,4]]}`, i))
			owners = append(owners, fmt.Sprintf(`"u%d":"Ann"`, i))
		}
		file := fmt.Appendf(nil, `{"units":[%s],"owners":{%s},"picture":"%s","version":1}`,
			strings.Join(units, ","), strings.Join(owners, ","), strings.Repeat("AAAA", 9000))
		save, err := json.Codec{}.Decode(file, nil)
		require.NoError(t, err)
		excerpt, isCut := excerpter.Cut(save, len(file))
		require.True(t, isCut)
		clear(file)
		require.Equal(t, "1 1.5", excerpt.At("/version").String()+" "+excerpt.At("/units/0/hp").String())
		if !excerpt.Equal(last) {
			last, held = excerpt, held+excerpt.Size()
		}
	}
	assert.Less(t, held, 20_000, "one save is 90 KB")
}

func TestAnExcerptKeepsAStampThatComesLast(t *testing.T) {
	var excerpter Excerpter
	save, err := json.Parse([]byte("[" + strings.Repeat(`{"type":"step"},`, 500) + `{"type":"version","value":4}]`))
	require.NoError(t, err)
	for range fewestWhole + 1 {
		excerpter.Cut(save, mostWhole)
	}
	excerpt, _ := excerpter.Cut(schema.List(append([]schema.Value{schema.Null()}, save.Items()...)...), 1)
	assert.Less(t, excerpt.Len(), 50)
	assert.Equal(t, "4", excerpt.At("/type=version/value").String())
}
