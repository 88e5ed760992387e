package gotypes_test

import (
	"fmt"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
)

func TestTagsForDependenciesContentAndEntries(t *testing.T) {
	type Gear struct {
		_     struct{} `compat:"content=templates"`
		ID    int32    `compat:"id"`
		Group string
	}
	type Knight struct {
		Cap    int32
		Health int32  `compat:"min=0,max=100,max=min(self.Cap, 50)"`
		Next   int32  `compat:"min=highest('/Gear/*/ID') + 1"`
		Count  int32  `compat:"is=len(self.Gear)"`
		Name   string `compat:"check=value not in ['a,b', 'it\\'s, so'] || self.Cap > 0,length=1..8"`
		Gear   []Gear
		Worn   []int32          `compat:"none=0,in=/Gear,ref=Gear"`
		Loot   map[string]int32 `compat:"keys.content=items"`
		Bag    map[string]int32 `compat:"entries.where=old.N > 0,entries.key=lower(old.Name),entries.value=old.N,entries.merge=max(a, b),entries.dropped=Tint"`
	}
	assertSchema(t, `
root: Knight
types:
  Knight:
    fields:
      Cap: int32
      Health: {type: int32, min: 0, max: [100, "min(self.Cap, 50)"]}
      Next: {type: int32, min: "highest('/Gear/*/ID') + 1"}
      Count: {type: int32, is: len(self.Gear)}
      Name: {type: string, length: [1, 8], check: "value not in ['a,b', 'it\\'s, so'] || self.Cap > 0"}
      Gear: list<Gear>
      Worn: {type: list<ref<Gear>>, in: /Gear, none: 0}
      Loot: {type: "map<string,int32>", keys: {content: items}}
      Bag: {type: "map<string,int32>", entries: {where: old.N > 0, key: lower(old.Name), value: old.N, merge: "max(a, b)", dropped: [Tint]}}
  Gear:
    content: templates
    fields:
      ID: {type: int32, id: true}
      Group: string
`, describe[Knight](t, gotypes.JSON))
}

func TestMisusedTagsForUntidyGames(t *testing.T) {
	for tag, message := range map[string]string{
		"entries.wher=true": "must be one of entries.where",
		"none=0":            "none does not apply to int64",
		"is=1,is=2":         "is is given twice",
		"transient,min=0":   "stands alone",
	} {
		saved := reflect.StructOf([]reflect.StructField{{Name: "N", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(`compat:"` + tag + `"`)}})
		_, err := gotypes.Describe(gotypes.Source{Type: saved}, gotypes.Rules{Encoder: gotypes.JSON})
		assert.ErrorContains(t, err, message)
	}
}

func TestEnumsInContainersAreNamedAfterTheirField(t *testing.T) {
	type Forge struct {
		Recipes []int       `compat:"set,enum=axe|saw"`
		Trades  map[int]int `compat:"keys.enum=tin|iron,enum=gold|salt"`
	}
	root := describe[Forge](t, gotypes.JSON).Schema.Root
	assert.Equal(t, "set<Recipes>", root.Field("Recipes").Type.String())
	assert.Equal(t, "map<TradesKey,Trades>", root.Field("Trades").Type.String())
}

// Reach writes itself as text, which lets JSON hold an infinity.
type Reach float64

func (r Reach) MarshalText() ([]byte, error) { return fmt.Append(nil, float64(r)), nil }

func (r *Reach) UnmarshalText(text []byte) error {
	number, err := strconv.ParseFloat(string(text), 64)
	*r = Reach(number)
	return err
}

func TestNonFiniteOnAFloatThatWritesItself(t *testing.T) {
	type Bow struct {
		Far  []Reach `compat:"nonfinite"`
		Near Reach
	}
	root := describe[Bow](t, gotypes.JSON).Schema.Root
	assert.Contains(t, fmt.Sprint(root.Field("Far").Type.Elem.Seen), `"NaN" "+Inf" "-Inf"`)
	assert.NotContains(t, fmt.Sprint(root.Field("Near").Type.Seen), "Inf")
}
