package gotarget_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/schema"
)

const version = 3

func gameOf[T any](save func(T) ([]byte, error), load func([]byte, *T) error) worker.Game {
	return worker.Game{
		Type: reflect.TypeFor[T](), Version: version,
		Save: func(state any) ([]byte, error) { return save(state.(T)) },
		Load: func(data []byte) (any, error) {
			var state T
			err := load(data, &state)
			return state, err
		},
	}
}

func encodedBy[T any](marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) worker.Game {
	return gameOf(func(state T) ([]byte, error) { return marshal(state) }, func(data []byte, state *T) error { return unmarshal(data, state) })
}

func jsonGame[T any]() worker.Game { return encodedBy[T](json.Marshal, json.Unmarshal) }

func gobGame[T any]() worker.Game {
	return encodedBy[T](func(v any) ([]byte, error) { return gobOf(v) }, func(data []byte, v any) error { return readGob(data, v) })
}

// tryStart does what harness.Check does.
func tryStart(t *testing.T, game worker.Game, timeout time.Duration) (*gotarget.Target, error) {
	t.Helper()
	if worker.IsWorker() {
		worker.Serve(game)
	}
	target, err := gotarget.Self(t.Context(), t.Name(), "", gotarget.Options{Timeout: timeout})
	if err == nil {
		t.Cleanup(func() { assert.NoError(t, target.Close()) })
	}
	return target, err
}

func start(t *testing.T, game worker.Game) *gotarget.Target {
	t.Helper()
	target, err := tryStart(t, game, time.Minute)
	require.NoError(t, err)
	return target
}

func run(t *testing.T, target *gotarget.Target, request target.Request) target.Outcome {
	t.Helper()
	outcome, err := target.Run(t.Context(), request)
	require.NoError(t, err)
	return outcome
}

// assertFaithful checks that generated values survive both the game's Save and our encoding of the frozen schema.
func assertFaithful(t *testing.T, loader *gotarget.Target) {
	t.Helper()
	current := loader.Describe().Schema
	t.Log(string(current.Marshal()), loader.Describe().Notes)
	frozen, err := schema.Parse("schema.yaml", current.Marshal())
	require.NoError(t, err)
	cases, err := generators.New(frozen, generators.Options{MaxSize: 1 << 14}).Cases(1)
	require.NoError(t, err)
	for index := range 40 {
		state, err := cases.At(index)
		require.NoError(t, err)
		saved := run(t, loader, target.Request{State: state})
		require.Equal(t, target.Loaded, saved.Status, saved.Reason)
		saves := []formats.Save{saved.Saved}
		if format := loader.Format(); !formats.IsOpaque(format) {
			ours, err := formats.EncodeSave(format, state, frozen.Root)
			require.NoError(t, err)
			saves = append(saves, ours)
			if written, err := formats.DecodeSave(format, saved.Saved, frozen.Root); !errors.Is(err, errors.ErrUnsupported) {
				require.NoError(t, err)
				require.Empty(t, briefly(current.Compare(state, written)))
			}
		}
		for _, save := range saves {
			loaded := run(t, loader, target.Request{Save: save})
			require.Equal(t, target.Loaded, loaded.Status, loaded.Reason)
			require.Empty(t, briefly(current.Compare(state, loaded.State)))
		}
	}
}

func briefly(differences []schema.Difference) (lines []string) {
	for _, d := range differences {
		lines = append(lines, fmt.Sprint(d.Path, ": ", d.Expected.Brief(), " became ", d.Actual.Brief()))
	}
	return lines
}

func with(game worker.Game, change func(*worker.Game)) worker.Game {
	change(&game)
	return game
}

// around passes a game's saves through one more step.
func around(game worker.Game, wrap func([]byte) []byte, unwrap func([]byte) ([]byte, error)) worker.Game {
	save, load := game.Save, game.Load
	game.Save = func(state any) ([]byte, error) {
		data, err := save(state)
		return wrap(data), err
	}
	game.Load = func(data []byte) (any, error) {
		data, err := unwrap(data)
		if err != nil {
			return nil, err
		}
		return load(data)
	}
	return game
}

func check(ok bool, err error) error {
	if !ok && err == nil {
		return errors.New("not a save of this game")
	}
	return err
}

func prefixed(prefix string, game worker.Game) worker.Game {
	return around(game, func(data []byte) []byte { return append([]byte(prefix), data...) }, func(data []byte) ([]byte, error) {
		rest, found := bytes.CutPrefix(data, []byte(prefix))
		return rest, check(found, nil)
	})
}

func zipped(game worker.Game) worker.Game {
	return around(game, func(data []byte) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write(data)
		_ = w.Close()
		return out.Bytes()
	}, func(data []byte) ([]byte, error) {
		r, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(r)
	})
}

func checksummed(game worker.Game) worker.Game {
	sum := func(data []byte) []byte {
		return append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...)
	}
	return around(game, sum, func(data []byte) ([]byte, error) { return data[4:], check(bytes.Equal(sum(data[4:]), data), nil) })
}

type envelope[T any] struct {
	Version uint16
	Game    string
	Meta    struct{ SavedAt time.Time }
	World   T
}

// enveloped puts a game's state in an envelope, which another game saves.
func enveloped[T any](outer worker.Game) worker.Game {
	return gameOf(func(state T) ([]byte, error) {
		e := envelope[T]{Version: version, Game: "quest", World: state}
		e.Meta.SavedAt = time.Now()
		return outer.Save(e)
	}, func(data []byte, state *T) error {
		loaded, err := outer.Load(data)
		e, _ := loaded.(envelope[T])
		*state = e.World
		return check(e.Version == version && e.Game == "quest", err)
	})
}

func bytesInEnvelope() worker.Game {
	outer := enveloped[[]byte](gobGame[envelope[[]byte]]())
	return around(gobGame[Hero](), func(data []byte) []byte {
		data, _ = outer.Save(data)
		return data
	}, func(data []byte) ([]byte, error) {
		loaded, err := outer.Load(data)
		data, _ = loaded.([]byte)
		return data, err
	})
}

type flatEnvelope struct {
	Version int `json:"version"`
	Hero
}

type stamped struct {
	Version int
	Gold    int
}

type tagged struct {
	Hero   `yaml:",inline"`
	Level  uint8          `cbor:"1,keyasint,omitempty" yaml:"lvl"`
	Home   Point          `cbor:"home"                 yaml:"home"`
	Tree   *Node          `cbor:"tree"`
	Bonus  *int           `cbor:"bonus,omitempty"`
	Tiles  map[Point]bool `yaml:"-"`
	Digest [4]byte        `yaml:"-"`
}

type scores struct {
	HighScore int
	Levels    []Point `yaml:"lvls"`
}

type packed struct {
	Health int `compat:"wire=uint16,min=0,max=65535"`
	Home   [2]int16
}

func binaryGame() worker.Game {
	return with(gameOf(func(p packed) ([]byte, error) {
		return binary.Append(binary.LittleEndian.AppendUint16(nil, uint16(p.Health)), binary.LittleEndian, p.Home)
	}, func(data []byte, p *packed) error {
		p.Health = int(binary.LittleEndian.Uint16(data))
		_, err := binary.Decode(data[2:], binary.LittleEndian, &p.Home)
		return err
	}), func(g *worker.Game) { g.Format = "binary" })
}

func renaming(old, name string, game worker.Game, onLoadToo bool) worker.Game {
	return around(game, func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(name), 1) }, func(data []byte) ([]byte, error) {
		if onLoadToo {
			data = bytes.Replace(bytes.Replace(data, []byte(old), []byte(`"unused":`), 1), []byte(name), []byte(old), 1)
		}
		return data, nil
	})
}

func TestFormatsAndFrames(t *testing.T) {
	for name, c := range map[string]struct {
		game        worker.Game
		wire, stamp string
	}{
		"gob": {with(gobGame[GobWorld](), func(g *worker.Game) {
			g.Types = map[string]any{"disc": Disc{}, "stack": &Stack{}}
		}), "format=gob", "/Version"},
		"json": {with(jsonGame[*JSONWorld](), func(g *worker.Game) {
			g.Types = map[string]any{"sword": Sword{}, "potion": Potion{}, "disc": Disc{}}
		}), "format=json", "/version"},
		"recursive root": {gobGame[Node](), "format=gob", ""},
		"json envelope":  {enveloped[Hero](jsonGame[envelope[Hero]]()), "format=json envelope=World", "/$Version"},
		"gob envelope":   {enveloped[Hero](gobGame[envelope[Hero]]()), "format=gob envelope=World", "/$Version"},
		"bytes envelope": {bytesInEnvelope(), "format=gob envelope=World payload=gob", "/$Version"},
		"flat envelope": {gameOf(func(h Hero) ([]byte, error) { return json.Marshal(flatEnvelope{version, h}) },
			func(data []byte, h *Hero) error { return json.Unmarshal(data, h) }), "format=json", "/version"},
		"version first": {gameOf(func(h Hero) ([]byte, error) { return gobOf(version, h) },
			func(data []byte, h *Hero) error { return readGob(data, new(int), h) }), "format=gob envelope=value2 sequence=true", "/$value1"},
		"stamped on save": {gameOf(func(s stamped) ([]byte, error) { return gobOf(stamped{7, s.Gold}) },
			func(data []byte, s *stamped) error { return readGob(data, s) }), "format=gob", "/Version"},
		"prefix":   {prefixed("SAV\x03", gobGame[Hero]()), "prefix=SAV%03 format=gob", ""},
		"prefixes": {prefixed("v3\n", zipped(prefixed("x", jsonGame[Hero]()))), "prefix=v3%0A format=gzip+json innerPrefix=x", ""},
		"base64 for URLs": {around(jsonGame[Hero](), func(data []byte) []byte { return base64.RawURLEncoding.AppendEncode(nil, data) },
			func(data []byte) ([]byte, error) { return base64.RawURLEncoding.AppendDecode(nil, data) }), "format=base64+json alphabet=url padding=none", ""},
		"binary":       {prefixed("SAV3", binaryGame()), "prefix=SAV3 format=binary", ""},
		"cbor":         {with(encodedBy[tagged](cbor.Marshal, cbor.Unmarshal), func(g *worker.Game) { g.Marshal = cbor.Marshal }), "keyasint format=custom", ""},
		"yaml":         {with(encodedBy[scores](yaml.Marshal, yaml.Unmarshal), func(g *worker.Game) { g.Marshal = yaml.Marshal }), "format=custom", ""},
		"unknown":      {encodedBy[Hero](cbor.Marshal, cbor.Unmarshal), "format=opaque", ""},
		"checksum":     {checksummed(jsonGame[stamped]()), "format=opaque", "/Version"},
		"its own keys": {renaming(`"Gold":`, `"g":`, jsonGame[stamped](), true), "format=opaque", "/Version"},
	} {
		t.Run(name, func(t *testing.T) {
			target := start(t, c.game)
			description := target.Describe()
			assert.Equal(t, c.wire, description.Schema.Root.Wire)
			assert.Equal(t, c.stamp, description.Stamp)
			assert.Equal(t, "3", description.Version)
			if formats.IsOpaque(target.Format()) {
				assert.Contains(t, fmt.Sprint(description.Notes), "frozen saves only")
			}
			assertFaithful(t, target)
			assert.Equal(t, string(description.Schema.Marshal()), string(start(t, c.game).Describe().Schema.Marshal()))
		})
	}
}

func TestABugIsNoMisfit(t *testing.T) {
	for name, game := range map[string]worker.Game{
		"misspelt key": renaming(`"Health":`, `"Helth":`, jsonGame[Hero](), false),
		"leaks": gameOf(func(h Hero) ([]byte, error) { return json.Marshal(h) }, func(data []byte, h *Hero) error {
			err := json.Unmarshal(data, h)
			loads += h.Health
			h.Health = loads
			return err
		}),
		"refuses all": with(gobGame[Hero](), func(g *worker.Game) { g.Load = func([]byte) (any, error) { return nil, io.EOF } }),
		"overflows":   with(jsonGame[Hero](), func(g *worker.Game) { g.Load = func([]byte) (any, error) { return recurse(0), nil } }),
	} {
		t.Run(name, func(t *testing.T) {
			target := start(t, game)
			assert.False(t, formats.IsOpaque(target.Format()), target.Describe().Notes)
			assert.Len(t, target.Describe().Schema.Root.Fields, 3)
		})
	}
}

func TestAnOldVersionKeepsItsOwnFrame(t *testing.T) {
	target := start(t, gobGame[Hero]())
	old, err := schema.Parse("schema.yaml", []byte(`root: {fields: {$v: {type: int64, const: 1, wire: header}, hp: int32}, wire: "prefix=A format=json envelope=hero"}`))
	require.NoError(t, err)
	data, err := target.Format().Encode(old.Root.Zero(), old.Root)
	require.NoError(t, err)
	assert.Equal(t, `A{"v":1,"hero":{"hp":0}}`, string(data))
}

func TestAddingAnEnvelopeBreaksNothing(t *testing.T) {
	old, err := schema.Parse("schema.yaml", []byte("root: {fields: {Gold: int64}, wire: format=gob}"))
	require.NoError(t, err)
	type purse struct{ Gold int }
	current := start(t, enveloped[purse](gobGame[envelope[purse]]())).Describe().Schema
	changes, err := schema.History{{Label: "2", Schema: old}, {Label: "3", Schema: current}}.Changes()
	require.NoError(t, err)
	for _, change := range changes {
		assert.NotEqual(t, schema.Breaking, change.Level, change.Message)
	}
	assert.NotNil(t, current.Root.Field("$Version"))
}

func TestMistakesInTheGame(t *testing.T) {
	type outOfRange struct {
		Health int8 `compat:"default=300"`
	}
	for message, game := range map[string]worker.Game{
		"needs both a Save and a Load": {Type: reflect.TypeFor[Hero]()},
		"must be a struct":             jsonGame[[]int](),
		"has no Version":               with(jsonGame[Hero](), func(g *worker.Game) { g.Version = nil }),
		"did you mean":                 with(jsonGame[Hero](), func(g *worker.Game) { g.Format = "jsn" }),
		"looks like json":              with(jsonGame[Hero](), func(g *worker.Game) { g.Format = "gob" }),
		"Health: compat tag: default":  jsonGame[outOfRange](),
	} {
		t.Run(message, func(t *testing.T) {
			_, err := tryStart(t, game, time.Minute)
			assert.ErrorContains(t, err, message)
		})
	}
}
