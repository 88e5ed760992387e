package ags_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	format               ags.Codec
	plain362, compressed = agstest.Engines[5], agstest.Engines[7]
)

func decoded(t testing.TB, data []byte) schema.Value {
	t.Helper()
	require.True(t, ags.Codec{}.Sniff(data))
	v, err := format.Decode(data, nil)
	require.NoError(t, err)
	return v
}

func encoded(t testing.TB, v schema.Value) []byte {
	t.Helper()
	data, err := format.Encode(v, nil)
	require.NoError(t, err)
	return data
}

func randomGame(r *rand.Rand) *agstest.Game {
	g := agstest.New()
	g.Characters, g.GlobalSize, g.Playing = make([]string, r.IntN(40)), r.IntN(99), r.IntN(3)-1
	g.GUIs[1].Buttons, g.Dialogs[0] = make([]string, r.IntN(9)), make([]string, r.IntN(31))
	g.Views = append(g.Views, r.Perm(r.IntN(6)))
	g.Modules[1].Size, g.Rooms[1].Size = r.IntN(500), 1+r.IntN(50)
	return g
}

func TestWriteThenRead(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 3))
	for _, engine := range slices.Repeat(agstest.Engines, 6) {
		g := randomGame(r)
		data := g.Save(engine)
		v := decoded(t, data)
		require.Equal(t, data, encoded(t, v), engine.Release)
		require.NotContains(t, v.String(), "undecoded", engine.Release)
		for path, want := range map[string]any{
			"/environment/colour_depth":              32,
			"/components/Characters/data/count":      len(g.Characters),
			"/components/Audio/data/channels/0/clip": g.Playing,
			"/components/GUI/data/buttons/count":     2 + len(g.GUIs[1].Buttons),
		} {
			require.Equal(t, fmt.Sprint(want), v.At(path).String(), "%s %s", engine.Release, path)
		}
		room, _ := v.At("/components/Room States/data/rooms/1/variables").Bytes()
		require.Len(t, room, g.Rooms[1].Size)

		edited := v.WithAt("/environment/game_title", schema.String("A longer title")).
			WithAt("/components/Script Modules/data/modules/0/variables", schema.Bytes(bytes.Repeat([]byte{7}, 1+r.IntN(99))))
		back := decoded(t, encoded(t, edited))
		const stream = "/components/Script Modules/zlib"
		if engine.Compressed {
			edited = edited.WithAt(stream, back.At(stream))
		}
		require.True(t, edited.Equal(back), engine.Release)
	}
}

func TestALabelCannotImitateATag(t *testing.T) {
	g := agstest.New()
	g.GUIs[0].Labels = []string{"see <GUIInvWindows> here", "<GUIInvWindows>", "last"}
	v := decoded(t, g.Save(agstest.Engines[2]))
	assert.Equal(t, "0", v.At("/components/GUI/data/inventory_windows/count").String())
}

func TestALegacySaveIsRecognised(t *testing.T) {
	v := decoded(t, agstest.LegacySave())
	assert.Equal(t, "3.4.1.15", v.At("/legacy/engine_version").Text())
	assert.Equal(t, agstest.LegacySave(), encoded(t, v))
}

func TestAProjectIsWrittenOnlyUnchanged(t *testing.T) {
	data := agstest.New().Project()
	v := decoded(t, data)
	assert.Equal(t, data, encoded(t, v))
	_, err := format.Encode(v.WithAt("/project/characters/0/name", schema.String("cEve")), nil)
	assert.ErrorContains(t, err, "only in the AGS editor")
}

func TestEveryCutIsAnErrorWithAnOffset(t *testing.T) {
	for _, engine := range []agstest.Engine{plain362, compressed} {
		data := agstest.New().Save(engine)
		for n := 0; n < len(data); n += 1 + n/40 {
			_, err := format.Decode(data[:n], nil)
			var damage *limit.Error
			require.ErrorAs(t, err, &damage, "cut at %d", n)
			require.LessOrEqual(t, damage.Offset, n)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	const huge = "\xff\xff\xff\x7f"
	for _, c := range []struct {
		engine      agstest.Engine
		after       string
		skip        int
		bytes, want string
	}{
		{plain362, " v2", 0, "\x12\x09\x3d\x00", "AGS 4"},
		{plain362, "<Views>", 4, huge, "the component Views needs 2147483647 bytes"},
		{plain362, "<Views>", 12, huge, "in the component Views: there are said to be 2147483647 views"},
		{plain362, "<Characters>", 12, huge, `"count" is 2147483647`},
		{plain362, "In the hall", 4, huge, "an image is said to be"},
		{compressed, " v2", 20, huge, "points at offset"},
		{compressed, "<Views>", 16, huge, "--max-inflated"},
		{compressed, "<Views>", 16, "\x01", "does not inflate to the 1 bytes"},
		{compressed, "<Views>", 34, "\x55", "compressed component Views is damaged"},
	} {
		data := agstest.New().Save(c.engine)
		copy(data[bytes.Index(data, []byte(c.after))+len(c.after)+c.skip:], c.bytes)
		_, err := format.Decode(data, nil)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAValueThatDoesNotFitIsNotWritten(t *testing.T) {
	v := decoded(t, agstest.New().Save(plain362))
	for path, wrong := range map[string]schema.Value{
		"/format_version":                   schema.String("new"),
		"/description":                      schema.Int(1),
		"/components/GUI/data/guis/0/state": schema.Bytes([]byte{1}),
		"/components/Audio/data/channels":   schema.List(),
		"/components/Characters/data/count": schema.Int(1 << 40),
	} {
		_, err := format.Encode(v.WithAt(path, wrong), nil)
		assert.ErrorContains(t, err, "must", path)
	}
}

func FuzzSave(f *testing.F) {
	for _, engine := range agstest.Engines[2:] {
		f.Add(agstest.New().Save(engine))
	}
	f.Add(agstest.LegacySave())
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := format.Decode(data, nil); err == nil {
			require.Equal(t, data, encoded(t, v))
		}
	})
}
