package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const crowd = 3000

// largeSave has one actor, far from both ends, who has a pet.
func largeSave(version int, list string) string {
	actors := make([]string, crowd)
	for i := range actors {
		actors[i] = fmt.Sprintf(`{"name":"one of the crowd, number %d","hp":%d%s}`, i, 1+i*7%500, either(i == 1234, `,"pet":"cat"`, ""))
	}
	return fmt.Sprintf(`{"version":%d,%q:[%s]}`, version, list, strings.Join(actors, ","))
}

func TestALargeSaveIsChangedInAnExcerpt(t *testing.T) {
	t.Parallel()
	var large atomic.Int64
	g := newGame(t, func(s save) {
		if s.upgrades() {
			s.rename("mobs", "actors")
		}
		if len(s.list("actors")) == crowd {
			large.Add(1)
		}
	}, largeSave(1, "mobs"), largeSave(2, "actors"))
	assert.Empty(t, g.errors())
	assert.LessOrEqual(t, large.Load(), int64(6))
}

func TestAnExcerptHidesNoFaultOfTheWholeSave(t *testing.T) {
	for name, c := range map[string]struct {
		load func(save)
		want string
	}{
		"a long list is cut":   {func(s save) { s["actors"] = s.list("actors")[:min(len(s.list("actors")), 2048)] }, "/actors"},
		"a rare field is lost": {eachActor(func(a save) { delete(a, "pet") }), "/actors/*/pet"},
		"one value is lost":    {eachActor(func(a save) { a["hp"] = either(strings.HasSuffix(a.text("name"), " 1500"), 0, a["hp"]) }), "/actors/*/hp"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := newGame(t, c.load, largeSave(1, "actors")).errors()
			require.Len(t, found, 1)
			assert.Contains(t, found[0], c.want)
		})
	}
}

func TestALargeSaveThatIsAddedIsJudgedWhole(t *testing.T) {
	t.Parallel()
	g := newGame(t, eachActor(func(a save) { a["hp"] = either(strings.HasSuffix(a.text("name"), " 1500"), 0, a["hp"]) }), `{"version":1,"actors":[{"name":"Ann","hp":4}]}`)
	g.record()
	require.Empty(t, g.errors())
	require.NoError(t, os.WriteFile(filepath.Join(g.dir, "compat/1/saves/late.json"), []byte(largeSave(1, "actors")), 0o600))
	assert.Equal(t, []string{"roundtrip/lost /actors/*/hp"}, g.errors())
}

func TestAGameThatNeedsTheWholeListIsNotBlamedForAnExcerpt(t *testing.T) {
	t.Parallel()
	withLeader := strings.Replace(largeSave(1, "actors"), "{", `{"leader":1700,`, 1)
	g := newGame(t, func(s save) {
		if s.number("leader") >= float64(len(s.list("actors"))) {
			s["leader"] = 0
		}
	}, withLeader)
	assert.Empty(t, g.errors())
}

func eachActor(change func(save)) func(save) {
	return func(s save) {
		for _, actor := range s.items("actors") {
			change(actor)
		}
	}
}
