package gotarget_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/big"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/schema"
)

//nolint:unused // only reflection reads these
type (
	Camp struct {
		Guards map[string]Guard
		Purse  Purse
		Streak int   `json:"-"`
		Frame  int   `compat:"transient"`
		cache  []int `compat:"transient"`
		old    int   `compat:"-"`
		lit    time.Time
		closed bool

		lock   sync.Mutex
		ticks  atomic.Int64
		dice   *rand.Rand
		huge   big.Int
		ctx    context.Context //nolint:containedctx // games have them
		done   chan struct{}
		onSave func()
	}
	Guard struct {
		Name  string
		camp  *Camp
		wound map[string]struct{ depth int }
	}
	// Purse writes its coins and forgets its gems.
	Purse struct{ coins, gems int }
)

func (p Purse) MarshalJSON() ([]byte, error)     { return json.Marshal(p.coins) }
func (p *Purse) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &p.coins) }

func valueOf(t *testing.T, text string) schema.Value {
	t.Helper()
	v, err := schema.ParseValue(text)
	require.NoError(t, err)
	return v
}

func unsavedPaths(t *testing.T, loader *gotarget.Target, state string) (paths []string) {
	t.Helper()
	outcome := run(t, loader, target.Request{State: valueOf(t, state)})
	require.Equal(t, target.Loaded, outcome.Status, outcome.Reason)
	for _, field := range outcome.Unsaved {
		paths = append(paths, field.Path)
	}
	return paths
}

//nolint:unused // only reflection reads the fields
func TestStateThatNeverReachesTheSave(t *testing.T) {
	const state = `{Guards: {a: {Name: Ada}, b: {Name: Bo}}, Purse: 4}`
	t.Run("shows at its path", func(t *testing.T) {
		loader := start(t, jsonGame[*Camp]())
		assert.ElementsMatch(t, []string{"/Streak", "/lit", "/closed", "/Guards/*/wound", "/Purse/gems"}, unsavedPaths(t, loader, state))
		assert.Len(t, loader.Describe().Schema.Root.Fields, 2)

		unsaved := run(t, loader, target.Request{State: valueOf(t, state)}).Unsaved[0]
		assert.Equal(t, "gotarget_test.Camp.lit", unsaved.Name)
		assert.Equal(t, `"0001-01-01T00:00:00Z"`, unsaved.Loaded)
		assert.Contains(t, unsaved.Source, "untidy_test.go:")
	})
	t.Run("a value that Save rejects hides no other", func(t *testing.T) {
		target := start(t, gameOf(func(c *Camp) ([]byte, error) {
			if c.closed {
				panic("closed")
			}
			return json.Marshal(c)
		}, func(data []byte, c **Camp) error { return json.Unmarshal(data, c) }))
		assert.ElementsMatch(t, []string{"/Streak", "/lit", "/Guards/*/wound", "/Purse/gems"}, unsavedPaths(t, target, state))
	})
	t.Run("options excuse a field", func(t *testing.T) {
		type Tent struct{ Poles, pegs, ropes int }
		game := jsonGame[Tent]()
		game.Options = []cmp.Option{cmpopts.IgnoreFields(Tent{}, "pegs")}
		assert.Equal(t, []string{"/ropes"}, unsavedPaths(t, start(t, game), `{Poles: 1}`))
	})
}

func TestFieldsThatTheGameCarriesItself(t *testing.T) {
	type Scout struct {
		Visited []string
		Night   bool
		visited []string
		phase   int
	}
	target := start(t, gameOf(func(s Scout) ([]byte, error) {
		s.Visited, s.Night = s.visited, s.phase == 1
		return json.Marshal(s)
	}, func(data []byte, s *Scout) error {
		err := json.Unmarshal(data, s)
		s.visited = s.Visited
		if s.Night {
			s.phase = 1
		}
		return err
	}))
	assert.Empty(t, unsavedPaths(t, target, `{Visited: [inn], Night: false}`))
	assertFaithful(t, target)
}

type Tally struct {
	Version int
	Gold    int64
	Name    string
}

func (s Tally) pack() []byte {
	data := append(binary.AppendVarint(binary.AppendVarint(nil, int64(s.Version)), s.Gold), s.Name...)
	return append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...)
}

func unpackTally(data []byte, s *Tally) error {
	if len(data) < 6 || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return errors.New("bad checksum")
	}
	stamp, n := binary.Varint(data[4:])
	gold, m := binary.Varint(data[4+n:])
	*s = Tally{int(stamp), gold, string(data[4+n+m:])}
	return nil
}

func tallyGame() worker.Game {
	game := gameOf(func(s Tally) ([]byte, error) { return s.pack(), nil }, unpackTally)
	game.Decode = func(data []byte) ([]byte, error) {
		var s Tally
		if err := unpackTally(data, &s); err != nil {
			return nil, err
		}
		return json.Marshal(s)
	}
	game.Encode = func(text []byte) ([]byte, error) {
		var s Tally
		err := json.Unmarshal(text, &s)
		return s.pack(), err
	}
	return game
}

func TestAFormatOfTheGamesOwn(t *testing.T) {
	t.Run("is a full citizen", func(t *testing.T) {
		target := start(t, tallyGame())
		described := target.Describe()
		assert.Equal(t, "custom", described.Format)
		assert.Equal(t, "/Version", described.Stamp)
		assertFaithful(t, target)

		old := Tally{1, -7, "Ada"}.pack()
		v, err := target.Format().Decode(old, nil)
		require.NoError(t, err)
		assert.JSONEq(t, `{"Version":1,"Gold":-7,"Name":"Ada"}`, v.String())
		_, err = target.Format().Decode(old[1:], nil)
		assert.EqualError(t, err, "Game.Decode: bad checksum")
	})
	t.Run("is not trusted if Encode loses a field", func(t *testing.T) {
		game := tallyGame()
		game.Encode = func([]byte) ([]byte, error) { return Tally{Version: version}.pack(), nil }
		target := start(t, game)
		assert.True(t, formats.IsOpaque(target.Format()))
		assert.Contains(t, target.Describe().Notes[0], "Game.Encode")
	})
	t.Run("needs both functions", func(t *testing.T) {
		game := tallyGame()
		game.Encode = nil
		_, err := tryStart(t, game, time.Minute)
		assert.ErrorContains(t, err, "both a Decode and an Encode")
	})
}

func TestWorkersLeaveNoTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	loader := start(t, gameOf(func(Hero) ([]byte, error) { return []byte(dir), nil }, func([]byte, *Hero) error { return nil }))
	workers := string(run(t, loader, target.Request{State: schema.Object()}).Saved.Data())
	assert.DirExists(t, workers)
	require.NoError(t, loader.Close())
	assert.NoDirExists(t, workers)
}

func TestABugInSaveDoesNotHideTheFormat(t *testing.T) {
	type Runner struct {
		Time  int `json:"time"  compat:"seen=1|2|3"`
		Score int `json:"score" compat:"min=0,max=100"`
	}
	for broken := 1; broken <= 3; broken++ {
		t.Run(fmt.Sprint("a broken file at ", broken), func(t *testing.T) {
			target := start(t, gameOf(func(r Runner) ([]byte, error) {
				if r.Time == broken {
					return []byte(`{"time":`), nil
				}
				return json.Marshal(r)
			}, func(data []byte, r *Runner) error { return json.Unmarshal(data, r) }))
			assert.Equal(t, "json", target.Describe().Format)
			assert.NotNil(t, target.Describe().Schema.Root.Field("time"))
		})
	}
	t.Run("a new meaning in a frozen version", func(t *testing.T) {
		target := start(t, gameOf(func(r Runner) ([]byte, error) { return json.Marshal(Runner{r.Time, 100 - r.Score}) },
			func(data []byte, r *Runner) error {
				defer func() { r.Score = 100 - r.Score }()
				return json.Unmarshal(data, r)
			}))
		for _, c := range [][2]string{{"gob", "opaque"}, {"json", "json"}} {
			require.NoError(t, target.Expect(t.Context(), c[0]))
			assert.Equal(t, c[1], target.Describe().Format)
		}
	})
}
