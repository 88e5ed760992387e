package gate_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

func inAdventure(t *testing.T, configuration string) {
	schemaOf := func(version, doors, controls string) string {
		return withFields("version: {type: int32, const: "+version+"}",
			"doors: {slots: {fields: {strength: {type: uint8, default: 3}}}, names: ["+doors+"]}",
			"guis: {slots: {fields: {controls: {slots: {type: uint8, default: 7}, names: ["+controls+"]}}}, names: [menu, bar, map]}",
			"modules: {type: list<Module>, key: name, length: 2}",
		) + "  Module: {fields: {name: {type: string, values: [quests, weather]}, state: uint8}}\n"
	}
	inProject(t, "compatcheck.yaml", "format: json\nversions: [1, 2]\n"+configuration,
		"compat/1/schema.yaml", schemaOf("1", "gate, cellar", "ok"), "compat/2/schema.yaml", schemaOf("2", "gate, cellar, attic", "ok, help"))
}

type (
	adventureSave struct {
		Version int    `json:"version"`
		Doors   []door `json:"doors"`
		GUIs    []struct {
			Controls []int `json:"controls"`
		} `json:"guis"`
		Modules []struct {
			Name  string `json:"name"`
			State int    `json:"state"`
		} `json:"modules"`
	}
	door struct {
		Strength int `json:"strength"`
	}
)

// An adventure is a resave command with at most one mistake.
type adventure struct {
	game
	mistake string
	starts  atomic.Int64
}

func (a *adventure) Run(_ context.Context, request target.Request) (outcome target.Outcome, err error) {
	a.starts.Add(1)
	defer func() {
		if recover() != nil {
			outcome = target.Outcome{Status: target.Crashed, Reason: "index out of range"}
		}
	}()
	var save adventureSave
	if err := errors.Join(json.Unmarshal(request.Save.Data(), &save), a.restore(&save)); err != nil {
		return target.Outcome{Status: target.Refused, Reason: err.Error()}, nil
	}
	data, err := json.Marshal(save)
	return target.Outcome{Status: target.Loaded, Saved: formats.SingleFile(data)}, err
}

func (a *adventure) restore(save *adventureSave) error {
	doors := []door{{3}, {3}, {3}}
	switch {
	case a.mistake == "no version 1" && save.Version == 1:
		return errors.New("too old")
	case len(save.Doors) > save.Version+1 && a.mistake != "no counts", len(save.GUIs) < 3, len(save.GUIs) > 3 && a.mistake != "no counts",
		len(save.Doors) < 3 && (a.mistake == "exact count" || (a.mistake == "strict today" && save.Version == 2)):
		return errors.New("wrong count")
	case a.mistake == "zeroed":
		doors = make([]door, 3)
	case a.mistake == "not padded":
		doors = save.Doors
	case a.mistake == "prepended":
		save.Doors = slices.Concat(doors[len(save.Doors):], save.Doors)
	case a.mistake == "reads all", a.mistake == "reads all today" && save.Version == 2:
		doors[2] = save.Doors[2]
	}
	copy(doors, save.Doors)
	for i, gui := range save.GUIs {
		if len(gui.Controls) > save.Version && a.mistake != "no counts" && (i == 0 || a.mistake != "first GUI only") {
			return errors.New("too many controls")
		}
		save.GUIs[i].Controls = append(gui.Controls, 7, 7)[:2]
	}
	if a.mistake == "by position" {
		save.Modules[0].Name, save.Modules[1].Name = "quests", "weather"
	}
	save.Version, save.Doors = 2, doors
	return nil
}

func (a *adventure) check(t *testing.T, only ...string) *reports.Result {
	s := suite(t, nil)
	s.projects[0].Game.Target = a
	result, err := s.Check(t.Context(), run.Options{Seed: 1, Cases: 30, Only: only})
	require.NoError(t, err)
	return result
}

func TestEachMistakeAboutCountsIsOneFinding(t *testing.T) {
	inAdventure(t, "")
	for _, c := range []struct{ mistake, finding, status string }{
		{"no counts", "counts/extra-slots /doors", "loads"},
		{"first GUI only", "counts/extra-slots /guis/*/controls", "loads"},
		{"exact count", "counts/fewer-slots /doors", "refused"},
		{"reads all", "counts/crash /doors", "crashes"},
		{"reads all today", "counts/crash /doors", "loads"},
		{"zeroed", "counts/initial-state /doors", "loses-data"},
		{"not padded", "counts/initial-state /doors", "loses-data"},
		{"prepended", "counts/slot-position /doors", "loses-data"},
		{"by position", "counts/order /modules", "loses-data"},
	} {
		t.Run(c.mistake, func(t *testing.T) {
			result := (&adventure{mistake: c.mistake}).check(t, "counts", "forward", "roundtrip")
			assert.Equal(t, []string{c.finding}, named(result.Findings))
			assert.Equal(t, c.status, string(result.Versions[0].Status))

			alone := (&adventure{mistake: c.mistake}).check(t, "counts")
			assert.Equal(t, []string{c.finding}, named(alone.Findings))
			assert.Contains(t, []string{c.status, map[string]string{"loads": "untested"}[c.status]}, string(alone.Versions[0].Status))
		})
	}
}

func TestCountsPassesACorrectLoaderInFewStarts(t *testing.T) {
	inAdventure(t, "")
	for _, mistake := range []string{"", "strict today"} {
		correct := &adventure{mistake: mistake}
		assert.Empty(t, correct.check(t, "counts").Findings)
		assert.LessOrEqual(t, correct.starts.Load(), int64(18))
	}
}

func TestARefusalIsBlamedOnTheCountOnlyWithProof(t *testing.T) {
	inAdventure(t, "")
	assert.Equal(t, []string{"forward/refused"}, named((&adventure{mistake: "no version 1"}).check(t, "counts", "forward").Findings))
}

func TestAWaiverHoldsUnderTheCountsRuleToo(t *testing.T) {
	inAdventure(t, "waivers: [{rule: forward/default, path: /doors/*/strength, reason: New doors start broken.}]")
	assert.Empty(t, (&adventure{mistake: "zeroed"}).check(t, "counts", "forward").Findings)
}

func TestStampsSelectGUIDsOfTheirOwn(t *testing.T) {
	inProject(t, "compat/1/schema.yaml", withFields("custom: any"), "compatcheck.yaml", `versions: [1]
stamp:
  - /custom/guid=11111111222222223333333344444444/version
  - /custom/guid=5A1E07C4-0000BEEF-9D3C2B1A-00C0FFEE/version
  - /custom/guid=5A1E07C4-0000BEEF-9D3C2B1A-00C0FFEE/minor
  - /custom/guid=5a1e07c40000beef9d3c2b1a00c0ffee/version`)
	assert.Equal(t, []string{
		"schema/guid-tutorial /custom/guid=11111111222222223333333344444444/version", "schema/guid-shared /custom/guid=5a1e07c40000beef9d3c2b1a00c0ffee/version",
	}, named(check(t, nil).Findings))
}
