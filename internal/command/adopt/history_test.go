package adopt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

// spaces make a save so large that only excerpts are held of those after it.
var spaces = strings.Repeat(" ", 8<<20)

// town has one unit that differs from the rest, far past those that an excerpt keeps.
func town(version string, units int, old, now string) string {
	items := make([]string, units)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":%d,"hp":3,"friend_unit":%d,"bag":[{"key":"a","value":1},{"key":"b","value":2}]}`, i, max(0, i-1))
	}
	items[201] = strings.Replace(items[201], old, now, 1)
	return fmt.Sprintf(`{"version":%s,"units":[%s]}`, version, strings.Join(items, ","))
}

func TestAHistoryHoldsEverySaveThatWasCutToAnExcerpt(t *testing.T) {
	saves := files{
		"saves/0.json": town("1", 300, "", ""),
		"saves/a.json": town("1", 300, "", "") + spaces,
		"saves/b.json": town("1", 250, "", ""),
		"saves/c.json": town("1", 400, `"hp":3`, `"hp":3.5,"mana":1`),
		"saves/d.json": town("1", 410, "", ""),
		"saves/e.json": town("2", 300, "", ""),
	}
	within(t, saves)
	p := initFrom(t, "saves")
	require.Len(t, p.history, 2)
	units := p.history[0].Schema.Root.Field("units").Type
	assert.Equal(t, &schema.Range{Min: 250, Max: 410}, units.SeenLength)
	assert.NotNil(t, units.Elem.Field("mana"))
	assert.Equal(t, schema.KindRef, units.Elem.Field("friend_unit").Type.Kind, "an excerpt's references dangle, and its save's do not")
	assert.Equal(t, saves["saves/d.json"], tree(t, p.config.History)["1/saves/d.json"])
}

// Each of these shows in no excerpt, and initFrom sees that every save fits its schema.
func TestASaveOverrulesItsExcerpt(t *testing.T) {
	within(t, files{
		"saves/0.json": town("1", 300, "", ""),
		"saves/a.json": town("1", 300, "", "") + spaces,
		"saves/b.json": town("1", 300, "", ""),
		"saves/c.json": town("1", 300, `_unit":200`, `_unit":333`),
		"saves/d.json": town("1", 300, `"key":"b"`, `"key":"a"`),
		"saves/e.json": town("1", 300, `"id":201`, `"id":200`),
	})
	assert.Nil(t, initFrom(t, "saves").history[0].Schema.Root.Field("units").Type.Elem.IDField())
}
