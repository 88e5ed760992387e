package harness_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/harness"
)

// A sheet is written by hand, and works only as its constructor has wired it.
type sheet struct {
	Version int
	Made    moment
	Gold    int
	Notes   map[string]string
	Skills  []*skill
	rules   *struct{ bonus int }
}

type (
	moment time.Time
	skill  struct {
		Level int
		Owner *sheet
	}
	sheetFile struct {
		Version int               `json:"version"`
		Made    int64             `json:"made"`
		Gold    int               `json:"gold"`
		Notes   map[string]string `json:"notes"`
		Levels  []int             `json:"levels"`
	}
)

func newSheet() *sheet {
	s := &sheet{Made: moment(time.Now()), Gold: 7, Notes: map[string]string{"home": "north"}, rules: &struct{ bonus int }{1}}
	s.Skills = []*skill{{3, s}}
	return s
}

func sheetGame(onSave, onLoad func(*sheetFile)) harness.Game[*sheet] {
	return harness.Game[*sheet]{
		Version: 1, Examples: []func() *sheet{newSheet},
		Save: func(s *sheet) ([]byte, error) {
			f := sheetFile{1, time.Time(s.Made).Unix(), s.Gold, s.Notes, nil}
			for _, each := range s.Skills {
				f.Levels = append(f.Levels, each.Level+each.Owner.rules.bonus)
			}
			onSave(&f)
			return json.Marshal(f)
		},
		Load: func(data []byte) (*sheet, error) {
			var f sheetFile
			err := json.Unmarshal(data, &f)
			onLoad(&f)
			s := newSheet()
			s.Version, s.Made, s.Gold, s.Notes, s.Skills = f.Version, moment(time.Unix(f.Made, 0)), f.Gold, f.Notes, nil
			for _, level := range f.Levels {
				s.Skills = append(s.Skills, &skill{level - s.rules.bonus, s})
			}
			return s, err
		},
	}
}

func asItIs(*sheetFile) {}

func TestAGameThatWritesItselfByHandPasses(t *testing.T) {
	v := judge(t, sheetGame(asItIs, asItIs), nil)
	assert.False(t, v.failed, v.text)
	assert.NotContains(t, v.text, "none is compared")
}

func TestWhatSuchAGameNeverWritesIsFoundInItsState(t *testing.T) {
	v := judge(t, sheetGame(func(f *sheetFile) { f.Gold = 0 }, asItIs), nil)
	assert.Contains(t, v.text, "FAIL roundtrip/unsaved  version 1  /Gold")
}

func TestWhatItsLoaderDoesToOtherValuesIsFoundInItsSaves(t *testing.T) {
	v := judge(t, sheetGame(asItIs, func(f *sheetFile) { f.Gold = int(int16(f.Gold)) }), nil)
	assert.Regexp(t, `FAIL roundtrip/\w+  version 1  /gold`, v.text)
}

func TestAGameThatSavesNoMadeUpStateIsToldOfExamples(t *testing.T) {
	game := sheetGame(asItIs, asItIs)
	save := game.Save
	game.Examples, game.Save = nil, func(s *sheet) ([]byte, error) {
		if s.rules == nil {
			return nil, errors.New("it has no rules")
		}
		return save(s)
	}
	v := judge(t, game, nil)
	assert.Contains(t, v.text, "it has no rules")
	assert.Contains(t, v.text, "Game.Examples")
}

// A pouch shows no field.
type pouch struct{ coins, keys int32 }

func pouchGame(keysKept func(int32) int32) harness.Game[pouch] {
	return harness.Game[pouch]{
		Version: 1,
		Save:    func(p pouch) ([]byte, error) { return fmt.Appendf(nil, "%d;%d", p.coins, keysKept(p.keys)), nil },
		Load: func(data []byte) (p pouch, err error) {
			_, err = fmt.Sscanf(string(data), "%d;%d", &p.coins, &p.keys)
			return p, err
		},
	}
}

func TestPrivateFieldsNeedNoMirror(t *testing.T) {
	v := judge(t, pouchGame(func(keys int32) int32 { return keys }), nil)
	assert.False(t, v.failed, v.text)
}

func TestAPrivateFieldThatIsLostIsFound(t *testing.T) {
	assert.Contains(t, judge(t, pouchGame(func(keys int32) int32 { return keys & 0xff }), nil).text, "FAIL roundtrip/lost  version 1  /keys")
}

// A party's leader is one of its members, and each member points back.
type (
	party struct {
		Members []*member `compat:"length=0..4"`
		leader  *member
	}
	member struct {
		HP    int32
		party *party
	}
	partyFile struct {
		Members []*member
		Leader  int
	}
)

func newParty() *party {
	p := &party{}
	p.Members = []*member{{5, p}, {6, p}}
	p.leader = p.Members[1]
	return p
}

func partyGame(leaderOf func(*member) *member) harness.Game[*party] {
	return harness.Game[*party]{
		Version: 1, Examples: []func() *party{newParty},
		Save: func(p *party) ([]byte, error) {
			f := partyFile{p.Members, -1}
			for i, m := range p.Members {
				if m != nil && m.party != p {
					return nil, errors.New("a member is of another party")
				}
				if m != nil && m == p.leader {
					f.Leader = i
				}
			}
			return json.Marshal(f)
		},
		Load: func(data []byte) (*party, error) {
			var f partyFile
			err := json.Unmarshal(data, &f)
			p := &party{Members: f.Members}
			for i, m := range f.Members {
				if m != nil {
					m.party = p
				}
				if m != nil && i == f.Leader {
					p.leader = leaderOf(m)
				}
			}
			return p, err
		},
	}
}

func TestMadeUpStatesGetTheLinksOfTheExamples(t *testing.T) {
	v := judge(t, partyGame(func(m *member) *member { return m }), nil)
	assert.False(t, v.failed, v.text)
}

func TestALinkThatLoadsAsACopyIsFound(t *testing.T) {
	assert.Contains(t, judge(t, partyGame(func(m *member) *member { return new(*m) }), nil).text, "FAIL roundtrip/unshared")
}

func TestOneLimitHoldsForAllText(t *testing.T) {
	type sign struct {
		Title string
		Lines map[string][]string
	}
	v := judge(t, harness.Game[sign]{
		Version: 1,
		Save: func(s sign) ([]byte, error) {
			texts := []string{s.Title}
			for key, lines := range s.Lines {
				texts = append(append(texts, key), lines...)
			}
			for _, text := range texts {
				if len([]rune(text)) > 20 {
					return nil, errors.New("too long")
				}
			}
			return json.Marshal(s)
		},
		Load: func(data []byte) (s sign, err error) { return s, json.Unmarshal(data, &s) },
	}, map[string]string{"compatcheck.yaml": "limits: {text: 20}\n"})
	assert.NotContains(t, v.text, "FAIL roundtrip")
}

type branch struct {
	Twigs  []*branch `compat:"length=0..2"`
	Parent *branch   `json:"-"`
}

func (b *branch) adopt() *branch {
	for _, twig := range b.Twigs {
		if twig != nil {
			twig.adopt().Parent = b
		}
	}
	return b
}

func jsonGame[T any](example func() *T, afterLoad func(*T)) harness.Game[*T] {
	return harness.Game[*T]{
		Version: 1, Examples: []func() *T{example},
		Save: func(state *T) ([]byte, error) { return json.Marshal(state) },
		Load: func(data []byte) (*T, error) {
			state := new(T)
			defer afterLoad(state)
			return state, json.Unmarshal(data, state)
		},
	}
}

func TestNoNodeIsItsOwnParent(t *testing.T) {
	tree := func() *branch { return (&branch{Twigs: []*branch{{Twigs: []*branch{{}}}}}).adopt() }
	assert.NotContains(t, judge(t, jsonGame(tree, func(b *branch) { b.adopt() }), nil).text, "FAIL roundtrip")
}

func TestALinkMayGoByAnIndex(t *testing.T) {
	type belt struct {
		Slots  []*member `compat:"length=0..4"`
		Held   *member   `json:"-"`
		HeldAt int
	}
	relink := func(b *belt) {
		if b.HeldAt >= 0 && b.HeldAt < len(b.Slots) {
			b.Held = b.Slots[b.HeldAt]
		}
	}
	v := judge(t, jsonGame(func() *belt {
		b := &belt{Slots: []*member{{HP: 1}, {HP: 2}, {HP: 3}}, HeldAt: 2}
		relink(b)
		return b
	}, relink), nil)
	assert.NotContains(t, v.text, "FAIL roundtrip")
	assert.NotContains(t, v.text, "no state is made up")
}

func TestALibrarysStructThatIsSavedEmptyIsFound(t *testing.T) {
	type table struct {
		Bet  int32
		Dice *rand.Rand
	}
	game := jsonGame(func() *table { return &table{1, rand.New(rand.NewPCG(1, 2))} }, func(*table) {})
	assert.Contains(t, judge(t, game, nil).text, "FAIL roundtrip/unsaved  version 1  /Dice")
}
