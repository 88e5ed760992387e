package harness_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.yaml.in/yaml/v3"

	"github.com/compatcheck/compatcheck/harness"
)

// A ranger's loader puts right what no game can hold: a race that it does not know, and a weapon that is none.
type (
	ranger struct {
		Race   int32
		Gold   int32
		Weapon gear
		Bag    []gear
	}
	gear struct{ ID, Uses int32 }
)

func rangerGame(afterLoad func(*ranger)) harness.Game[ranger] {
	return harness.Game[ranger]{
		Version: 1,
		Save:    func(r ranger) ([]byte, error) { return json.Marshal(r) },
		Load: func(data []byte) (r ranger, err error) {
			err = json.Unmarshal(data, &r)
			if r.Race < 1 || r.Race > 3 {
				r.Race = 1
			}
			if r.Weapon.ID < 0 || r.Weapon.ID > 2 {
				r.Bag, r.Weapon = append(r.Bag, r.Weapon), gear{}
			}
			afterLoad(&r)
			return r, err
		},
	}
}

func rangersSaves() map[string]string {
	return map[string]string{
		"compatcheck.yaml":      "target: {go: .}\nseverity: {hostile/*: off}\n",
		"compat/1/saves/a.json": `{"Race":2,"Gold":40,"Weapon":{"ID":1,"Uses":3},"Bag":[]}`,
		"compat/1/saves/b.json": `{"Race":3,"Gold":7,"Weapon":{"ID":2,"Uses":3},"Bag":[{"ID":9,"Uses":1}]}`,
	}
}

func TestRepairingAMadeUpStateIsOneWarningWherePlayersSavesAreKept(t *testing.T) {
	v := judge(t, rangerGame(func(*ranger) {}), rangersSaves())
	assert.False(t, v.failed, v.text)
	assert.Equal(t, 1, strings.Count(v.text, "WARN roundtrip/trimmed"), v.text)
}

func TestWithNoPlayersSavesARepairIsALoss(t *testing.T) {
	assert.Contains(t, judge(t, rangerGame(func(*ranger) {}), nil).text, "FAIL roundtrip/lost  version 1  /Race")
}

func TestNoCorruptionPassesForARepair(t *testing.T) {
	for name, spoil := range map[string]func(int32) int32{
		"a wrap":      func(gold int32) int32 { return int32(int16(gold)) },
		"a lost sign": func(gold int32) int32 { return max(gold, -gold) },
		"zero as unset": func(gold int32) int32 {
			return map[bool]int32{true: 100, false: gold}[gold == 0]
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := judge(t, rangerGame(func(r *ranger) { r.Gold = spoil(r.Gold) }), rangersSaves())
			assert.Contains(t, v.text, "FAIL roundtrip/lost  version 1  /Gold")
		})
	}
}

//nolint:unused // only reflection reads the fields
type session struct {
	Name               string
	socket, idle, ping int
}

func TestAStructWithMuchLiveStateIsOneError(t *testing.T) {
	v := judge(t, harness.Game[session]{
		Version: 1,
		Save:    func(s session) ([]byte, error) { return json.Marshal(s) },
		Load: func(data []byte) (s session, err error) {
			err = json.Unmarshal(data, &s)
			return s, err
		},
	}, nil)
	assert.Equal(t, 1, strings.Count(v.text, "FAIL roundtrip/unsaved"), v.text)
	assert.Contains(t, v.text, "/ping")
}

type scout struct {
	Name string `yaml:"name"`
	Pack gear   `yaml:"pack,omitempty"`
	Gold int32  `yaml:"gold"`
}

func TestPlayersSavesOfAGenericEncoderAreCompared(t *testing.T) {
	v := judge(t, harness.Game[scout]{
		Version: 1, Marshal: yaml.Marshal,
		Save: func(s scout) ([]byte, error) { return yaml.Marshal(s) },
		Load: func(data []byte) (s scout, err error) {
			err = yaml.Unmarshal(data, &s)
			if s.Name == "Wren" && s.Gold == 41 {
				s.Gold = 0
			}
			return s, err
		},
	}, map[string]string{
		"compatcheck.yaml":      "target: {go: .}\nseverity: {hostile/*: off}\n",
		"compat/1/saves/a.yaml": "name: Wren\ngold: 41\n",
	})
	assert.Contains(t, v.text, "FAIL roundtrip/lost  version 1  /gold")
}

// A wanderer's loader empties the hand of any race but one, and of a relic with a debt. No player's save holds a relic.
type (
	wanderer struct {
		Race int32
		Hand relic
	}
	relic struct {
		Name    string
		Cursed  bool
		Charges int8
		Runes   []string
	}
)

func wandererGame(afterLoad func(*wanderer)) harness.Game[wanderer] {
	return harness.Game[wanderer]{
		Version: 1,
		Save:    func(w wanderer) ([]byte, error) { return json.Marshal(w) },
		Load: func(data []byte) (w wanderer, err error) {
			err = json.Unmarshal(data, &w)
			if w.Race != 1 || w.Hand.Charges < 0 {
				w.Hand = relic{}
			}
			afterLoad(&w)
			return w, err
		},
	}
}

func wanderersSaves() map[string]string {
	return map[string]string{
		"compatcheck.yaml":      "target: {go: .}\nseverity: {hostile/*: off}\n",
		"compat/1/saves/a.json": `{"Race":1,"Hand":{"Name":"","Cursed":false,"Charges":0,"Runes":[]}}`,
	}
}

func TestOnlyTheValueThatAPlayersSaveWouldLoseIsBlamed(t *testing.T) {
	v := judge(t, wandererGame(func(*wanderer) {}), wanderersSaves())
	assert.Contains(t, v.text, "WARN roundtrip/trimmed")
	assert.Contains(t, v.text, "FAIL roundtrip/lost  version 1  /Hand/Charges")
	assert.Equal(t, 1, strings.Count(v.text, "FAIL roundtrip/"), v.text)
}

func TestAValueThatNoPlayersSaveHoldsIsStillLost(t *testing.T) {
	v := judge(t, wandererGame(func(w *wanderer) { w.Hand.Cursed = false }), wanderersSaves())
	assert.Contains(t, v.text, "FAIL roundtrip/lost  version 1  /Hand/Cursed")
	assert.Equal(t, 2, strings.Count(v.text, "FAIL roundtrip/"), v.text)
}

func TestTodaysSavesExcuseNoLossInAMigration(t *testing.T) {
	game := rangerGame(func(r *ranger) {
		if isOld := r.Bag == nil; isOld {
			r.Gold, r.Bag = 0, []gear{}
		}
	})
	game.Version = 2
	game.Save = func(r ranger) ([]byte, error) {
		r.Bag = append([]gear{}, r.Bag...)
		return json.Marshal(r)
	}
	v := judge(t, game, map[string]string{
		"compatcheck.yaml":      "target: {go: .}\nversions: [1, 2]\nseverity: {hostile/*: off}\n",
		"compat/1/schema.yaml":  "root: ranger\ntypes:\n  ranger:\n    fields:\n      Gold: {type: int32, min: 1, max: 99}\n",
		"compat/2/saves/a.json": `{"Race":2,"Gold":40,"Weapon":{"ID":1,"Uses":3},"Bag":[]}`,
	})
	assert.Contains(t, v.text, "FAIL forward/lost  version 1  /Gold")
}
