package harness_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/harness"
)

type voyage struct {
	Miles int32  `compat:"min=0"`
	Dice  uint32 `compat:"min=0"`
}

func (v *voyage) sail(int, int) {
	v.Dice = v.Dice*1664525 + 1013904223
	v.Miles = v.Miles%1000 + int32(v.Dice>>28)
}

func (v *voyage) loadWholeOrNot(data []byte) error {
	var loaded voyage
	err := json.Unmarshal(data, &loaded)
	if err == nil {
		*v = loaded
	}
	return err
}

// voyageGame lets a test change its running game, which alone may be wrong.
func voyageGame(change func(*harness.Live[voyage], *voyage)) harness.Game[voyage] {
	return harness.Game[voyage]{
		Version: 1,
		Save:    func(v voyage) ([]byte, error) { return json.Marshal(v) },
		Load:    func(data []byte) (v voyage, err error) { return v, json.Unmarshal(data, &v) },
		Start: func() harness.Live[voyage] {
			v := &voyage{}
			live := harness.Live[voyage]{
				State:   func() voyage { return *v },
				Save:    func() ([]byte, error) { return json.Marshal(v) },
				Load:    func(data []byte) error { return json.Unmarshal(data, v) },
				Actions: map[string]func(int, int){"sail": v.sail},
			}
			change(&live, v)
			return live
		},
	}
}

// tiring has every fourth day go slowly, by a count that no save holds.
func tiring(live *harness.Live[voyage], v *voyage) {
	days := 0
	live.Actions["sail"] = func(which, amount int) {
		if days++; days%4 != 0 {
			v.sail(which, amount)
		}
	}
}

func TestAGameThatSavesItsDicePlaysOn(t *testing.T) {
	v := judge(t, voyageGame(func(*harness.Live[voyage], *voyage) {}), nil)
	assert.NotContains(t, v.text, " play/")
}

func TestACountThatIsNotSavedIsFoundWithoutState(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		tiring(live, v)
		live.State = nil
	}), nil)
	assert.Contains(t, v.text, "FAIL play/diverges")
}

var daysAtSea int

func TestACountInAGlobalIsFound(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		live.Actions["sail"] = func(int, int) {
			daysAtSea++
			v.Miles = int32(daysAtSea)
		}
	}), nil)
	assert.Contains(t, v.text, "FAIL play/diverges")
}

func TestAGameOfChanceIsToldSoAndPasses(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		live.Actions["sail"] = func(int, int) { v.Miles, v.Dice = rand.Int32N(1000), uint32(time.Now().UnixMicro()) }
	}), nil)
	assert.Contains(t, v.text, "WARN play/nondeterministic")
	assert.NotContains(t, v.text, "FAIL play/")
}

func TestPlayStartsFromAStoredSave(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		isFar := false
		live.Actions["sail"] = func(int, int) { v.Dice += map[bool]uint32{true: 1}[isFar]; isFar = v.Miles == 4242 }
	}), map[string]string{"compat/1/saves/far.json": `{"Miles":4242,"Dice":1}`})
	assert.Contains(t, v.text, "FAIL play/diverges")
	assert.Contains(t, v.text, "load a version 1 save")
}

func TestASaveOfSeveralFilesPlaysOn(t *testing.T) {
	type folder struct {
		Voyage voyage `compat:"file=voyage.json"`
		Day    int32  `compat:"file=day.json,min=0,max=1000000"`
	}
	save := func(f folder) (map[string][]byte, error) {
		data, err := json.Marshal(f.Voyage)
		return map[string][]byte{"voyage.json": data, "day.json": []byte(strconv.Itoa(int(f.Day)))}, err
	}
	load := func(files map[string][]byte) (f folder, err error) {
		if err := json.Unmarshal(files["day.json"], &f.Day); err != nil {
			return f, err
		}
		return f, json.Unmarshal(files["voyage.json"], &f.Voyage)
	}
	v := judge(t, harness.Game[folder]{Version: 1, SaveFiles: save, LoadFiles: load, Start: func() harness.Live[folder] {
		var f folder
		var today int32
		return harness.Live[folder]{
			State:     func() folder { return f },
			SaveFiles: func() (map[string][]byte, error) { return save(f) },
			LoadFiles: func(files map[string][]byte) (err error) { f, err = load(files); return err },
			Actions:   map[string]func(int, int){"sleep": func(int, int) { today++; f.Day = today }},
		}
	}}, nil)
	assert.Contains(t, v.text, "FAIL play/diverges  version 1  /Day")
}

func TestAClockIsNotTakenForAHalfDoneLoad(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		looks := uint32(0)
		live.State = func() voyage {
			looks++
			return voyage{Miles: v.Miles, Dice: looks}
		}
		live.Load = v.loadWholeOrNot
	}), nil)
	assert.Contains(t, v.text, "refused")
	assert.NotContains(t, v.text, "FAIL hostile/half-loaded")
}

// Each new voyage has dice of its own, which it rolls once it is first looked at.
func TestARandomStartIsNotTakenForAHalfDoneLoad(t *testing.T) {
	v := judge(t, voyageGame(func(live *harness.Live[voyage], v *voyage) {
		live.State = func() voyage {
			seen := *v
			if v.Dice == 0 {
				v.Dice = 1 + rand.Uint32N(1<<31)
			}
			return seen
		}
		live.Load = v.loadWholeOrNot
	}), nil)
	assert.Contains(t, v.text, "refused")
	assert.NotContains(t, v.text, "FAIL hostile/half-loaded")
}
