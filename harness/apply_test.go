package harness_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/oracles"
)

type stall struct {
	Name  string         `json:"name" compat:"length=0..4"`
	Stock map[string]int `json:"stock" compat:"length=0..2"`
	Sign  struct {
		Type string `json:"$type" compat:"const=Board"`
	} `json:"sign"`
	Till int32 `json:"till"`
}

// A market is a game on encoding/json alone, with one object. Its traits are fair choices and mistakes.
type market struct {
	traits   []string
	stall    stall
	captures int
	queue    int
	report   func(oracles.Phase, string)
}

var parrots int

func (m *market) is(trait string) bool { return slices.Contains(m.traits, trait) }

func (m *market) capture(string) string {
	m.captures++
	if !m.is("stale") {
		m.report(oracles.PhasePreSave, "stall")
	}
	var entry any = map[string]any{"guid": "stall", "data": m.stall}
	if m.is("bare") {
		entry = m.stall
	}
	text, _ := json.Marshal(entry)
	return string(text)
}

func (m *market) apply(_, text string) bool {
	var entry struct {
		GUID string
		Data json.RawMessage
	}
	if m.is("bare") && json.Valid([]byte(text)) {
		entry.Data = []byte(text)
	} else if json.Unmarshal([]byte(text), &entry) != nil || entry.GUID != "stall" {
		return false
	}
	if m.is("residue") {
		m.queue = 0
	}
	next := &stall{}
	if m.is("merges") {
		next.Stock = maps.Clone(m.stall.Stock)
	}
	if m.is("in-place") {
		next, m.stall = &m.stall, stall{}
	}
	decoder := json.NewDecoder(strings.NewReader(string(entry.Data)))
	if m.is("strict") {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(next)
	if m.is("builds") && next.Sign.Type == "Parrot" {
		parrots++
	}
	if err != nil || next.Sign.Type != "Board" {
		return false
	}
	m.stall = *next
	m.report(oracles.PhaseRestore, "stall")
	return true
}

func decodeStall(data []byte) (s stall, err error) { return s, json.Unmarshal(data, &s) }

func (m *market) live() harness.Live[stall] {
	m.stall.Sign.Type = "Board"
	live := harness.Live[stall]{
		State: func() stall { return m.stall },
		Save: func() ([]byte, error) {
			m.report(oracles.PhasePreSave, "stall")
			return json.Marshal(m.stall)
		},
		Load: func(data []byte) error {
			loaded, err := decodeStall(data)
			if err == nil {
				m.stall = loaded
			}
			return err
		},
		Actions: map[string]func(which, amount int){"trade": func(_, amount int) {
			m.stall.Name, m.stall.Stock, m.queue = "Bo", map[string]int{"figs": amount}, 1
		}},
		Objects: func() []harness.Object {
			switch {
			case m.is("bare"):
				return []harness.Object{{ID: "stall"}}
			case m.is("counts"):
				return []harness.Object{{ID: "stall", GUID: "stall", State: map[string]any{"stall": m.stall, "captures": m.captures}}}
			}
			return []harness.Object{{ID: "stall", GUID: "stall", State: m.stall, Transient: m.queue}}
		},
		Capture: m.capture, Apply: m.apply,
	}
	if m.is("stale") {
		live.Observe = func(report func(oracles.Phase, string)) { m.report = report }
	}
	return live
}

func TestApplyOfAPlainGame(t *testing.T) {
	for traits, want := range map[string][]string{
		"sound": nil, "bare": nil, "strict": nil, "counts": nil,
		"merges":        {"apply/lost"},
		"bare,merges":   {"apply/lost"},
		"in-place":      {"apply/half-applied"},
		"bare,in-place": {"apply/half-applied"},
		"residue":       {"apply/residue"},
		"builds":        {"apply/smuggled"},
		"stale":         {"apply/busy", "apply/step-skipped"},
	} {
		t.Run(traits, func(t *testing.T) {
			if os.Getenv("COMPATCHECK_LONG") == "" && !slices.Contains([]string{"bare", "merges", "residue"}, traits) {
				t.Skip("set COMPATCHECK_LONG")
			}
			v := judge(t, harness.Game[stall]{
				Version: 1, Save: func(s stall) ([]byte, error) { return json.Marshal(s) }, Load: decodeStall,
				Canary: harness.Canary{Names: []string{"Parrot"}, Built: func() int { return parrots }},
				Start: func() harness.Live[stall] {
					return (&market{traits: strings.Split(traits, ","), report: func(oracles.Phase, string) {}}).live()
				},
			}, map[string]string{"compatcheck.yaml": "target: {go: .}\nseverity: {hostile/*: off, counts/*: off, world/*: off}\n"})
			var found []string
			for _, match := range regexp.MustCompile(`(?:FAIL|WARN\w*) (apply/\S+)`).FindAllStringSubmatch(v.text, -1) {
				found = append(found, match[1])
			}
			assert.ElementsMatch(t, want, found, v.text)
			assert.Equal(t, strings.Contains(traits, "bare"), strings.Contains(v.text, `of the form {"GUID"`))
		})
	}
}
