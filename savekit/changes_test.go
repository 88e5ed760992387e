package savekit_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit"
)

type (
	// A mill has no revision counter.
	mill struct {
		Name     string     `save:"name"`
		Position [3]float64 `save:"position"`
		Sacks    []int      `save:"sacks"`
		Turns    int64      `save:"turns"`
		mode     savekit.Detection
		walks    int
	}
	countingMill struct{ mill }
)

func (m *mill) Detection() savekit.Detection { return m.mode }
func (m *mill) PreSave()                     { m.walks++ }
func (m *countingMill) Revision() int64      { return m.Turns }

func mills(t testing.TB, log func(string)) *savekit.World {
	return started(t, savekit.Game{Concerns: []savekit.Concern{kitchen}, Log: log, Classes: []savekit.Class{
		savekit.Actor("Mill", func() *mill { return &mill{} }), savekit.Actor("Counting", func() *countingMill { return &countingMill{} }),
	}})
}

func TestEachModeSkipsWhatItPromises(t *testing.T) {
	for _, c := range []struct {
		mode                                   savekit.Detection
		counter, walksClean, walksTurned, warn bool
	}{
		{mode: savekit.Automatic, counter: true, walksTurned: true},
		{mode: savekit.Automatic, walksClean: true, walksTurned: true},
		{mode: savekit.Revision, counter: true, walksTurned: true},
		{mode: savekit.Revision, walksClean: true, walksTurned: true, warn: true},
		{mode: savekit.Manual, counter: true},
		{mode: savekit.Always, counter: true, walksClean: true, walksTurned: true},
	} {
		warnings, m := 0, &countingMill{mill{mode: c.mode}}
		w := mills(t, func(string) { warnings++ })
		require.NoError(t, w.Spawn("m", map[bool]any{true: m, false: &m.mill}[c.counter]))
		walks := func(scope savekit.Scope) bool {
			m.walks = 0
			saved(t, w, scope)
			return m.walks > 0
		}
		assert.True(t, walks(savekit.Changes), "new: %+v", c)
		assert.Equal(t, c.walksClean, walks(savekit.Changes), "clean: %+v", c)
		m.Turns++
		assert.Equal(t, c.walksTurned, walks(savekit.Changes), "turned: %+v", c)
		w.Mark("m")
		assert.True(t, walks(savekit.Changes), "marked: %+v", c)
		assert.Equal(t, c.walksClean, walks(savekit.Changes), "clean again: %+v", c)
		assert.True(t, walks(savekit.Full), "in full: %+v", c)
		assert.Equal(t, c.warn, warnings == 1, "%+v", c)
	}
}

// The counters are saved, so loads take them back to numbers that they have had.
func TestChangesHoldWhatAFullSaveWould(t *testing.T) {
	random, w := rand.New(rand.NewPCG(1, 2)), mills(t, nil)
	saves := []string{saved(t, w, savekit.Full)}
	for step := range 2000 {
		guid := fmt.Sprint(random.IntN(3))
		switch m, move := savekit.Find[*countingMill](w.Scene, guid), random.IntN(8); {
		case move == 0:
			require.NoError(t, w.Load([]byte(saves[max(len(saves)-1-random.IntN(3), 0)])))
		case move == 1:
			saves = append(saves, saved(t, w, savekit.Changes))
			require.Equal(t, saved(t, w, savekit.Full), saves[len(saves)-1])
		case m == nil:
			require.NoError(t, w.Spawn(guid, &countingMill{mill{Sacks: []int{step}}}))
		case move == 2:
			w.Remove(guid)
		default:
			m.Sacks[0], m.Turns = step, m.Turns+1
		}
	}
}

// A jammingMill can be left out of a save, or make it fail.
type jammingMill struct {
	countingMill
	idle bool
	jam  error
}

func (m *jammingMill) ShouldSave() bool             { return !m.idle }
func (m *jammingMill) Serialize(a *savekit.Archive) { a.Fail(m.jam) }

func TestChangesSurviveAFailedSaveAndAnObjectThatIsLeftOut(t *testing.T) {
	w := started(t, savekit.Game{Concerns: []savekit.Concern{kitchen}, Classes: []savekit.Class{
		savekit.Actor("Jamming", func() *jammingMill { return &jammingMill{} }),
	}})
	all := make([]jammingMill, 9)
	for i := range all {
		require.NoError(t, w.Spawn(fmt.Sprint("mill-", i), &all[i]))
	}
	saved(t, w, savekit.Full)
	all[0].Turns, all[1].Turns, all[1].jam = 77, 1, assert.AnError
	_, err := w.Save(savekit.Changes)
	require.ErrorIs(t, err, assert.AnError)
	all[1].jam = nil
	assert.Contains(t, saved(t, w, savekit.Changes), `"turns":77`)
	all[0].idle = true
	assert.NotContains(t, saved(t, w, savekit.Changes), "mill-0")
	all[0].idle = false
	assert.Contains(t, saved(t, w, savekit.Changes), "mill-0")
}

func TestASnapshotIsUnchangedByLaterOnes(t *testing.T) {
	random, w, twin := rand.New(rand.NewPCG(3, 4)), mills(t, nil), mills(t, nil)
	wanted := map[*savekit.Snapshot]string{}
	for range 500 {
		guid, removes := fmt.Sprint(random.IntN(12)), random.IntN(10) == 0
		for _, w := range []*savekit.World{w, twin} {
			switch m := savekit.Find[*countingMill](w.Scene, guid); {
			case m == nil:
				require.NoError(t, w.Spawn(guid, &countingMill{}))
			case removes:
				w.Remove(guid)
			default:
				m.Turns++
			}
		}
		snapshot, err := w.Snapshot(savekit.Changes)
		require.NoError(t, err)
		wanted[snapshot] = saved(t, twin, savekit.Full)
	}
	for snapshot, want := range wanted {
		got, err := snapshot.Bytes()
		require.NoError(t, err)
		require.Equal(t, want, string(got))
	}
}

// BenchmarkSnapshot is the time that a save takes from the game, at 10,000 actors of which 2% change.
func BenchmarkSnapshot(b *testing.B) {
	b.Run("incremental", func(b *testing.B) { timeSnapshots(b, savekit.Changes) })
	b.Run("full", func(b *testing.B) { timeSnapshots(b, savekit.Full) })
}

func timeSnapshots(b *testing.B, scope savekit.Scope) {
	// Each turn of the loop is a batch, so that even one turn has a 99th percentile. The times are of one snapshot.
	const actors, dirty, batch = 10_000, 200, 500
	w, all := mills(b, nil), make([]*countingMill, actors)
	for i := range all {
		all[i] = &countingMill{mill{Name: "mill", Position: [3]float64{float64(i) / 7, 2.5, float64(i) / 3}, Sacks: []int{i, 2, 3, 4}}}
		require.NoError(b, w.Spawn(fmt.Sprint("mill-", i), all[i]))
	}
	saved(b, w, savekit.Full)
	random := rand.New(rand.NewPCG(1, 2))
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var times, cpuTimes []time.Duration
	var total time.Duration
	for b.Loop() {
		for range batch {
			for i := range dirty {
				other := i + random.IntN(actors-i)
				all[i], all[other] = all[other], all[i]
				all[i].Turns++
			}
			cpuStart, start := threadTime(), time.Now()
			_, err := w.Snapshot(scope)
			took := time.Since(start)
			cpuTimes = append(cpuTimes, threadTime()-cpuStart)
			require.NoError(b, err)
			times, total = append(times, took), total+took
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(total)/float64(len(times)), "ns/op")
	b.ReportMetric(float64(times[len(times)/2]), "p50-ns")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
	// On a busy machine the slowest are those that lost their core, which CPU time leaves out.
	slices.Sort(cpuTimes)
	if cpuTimes[0] > 0 {
		b.ReportMetric(float64(cpuTimes[len(cpuTimes)*99/100]), "p99-cpu-ns")
	}
}
