package harness_test

import (
	"flag"
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/compatcheck/compatcheck/internal/base/headroom"
)

// A cycler saves and loads worlds, and notes how large the saves are.
type cycler struct{ saves, bytes int }

func (c *cycler) cycle(b *testing.B, w World) World {
	data, err := saveJSON(w)
	if err == nil {
		w, err = loadJSON[World](data)
	}
	if err != nil {
		b.Error(err)
	}
	c.saves, c.bytes = c.saves+1, c.bytes+len(data)
	return w
}

func (c *cycler) report(b *testing.B) { b.ReportMetric(float64(c.bytes)/float64(c.saves), "B/save") }

// sampleWorlds returns some of the first n cases of the gate, evenly spread.
func sampleWorlds(b *testing.B, n int) []World {
	const most = 64
	toWorld, generator := describe[World](b)
	cases, err := generator.Cases(1)
	require.NoError(b, err)
	worlds := make([]World, min(n, most))
	for i := range worlds {
		v, err := cases.At((2*i + 1) * n / len(worlds) / 2)
		require.NoError(b, err)
		worlds[i] = toWorld(v)
	}
	return worlds
}

func timeCases(b *testing.B, test string, jobs int) {
	project := openGame(b, test)
	b.ResetTimer()
	checkCases(b, project, b.N, jobs)
	b.StopTimer()
}

// BenchmarkWorld's op is one case: generate a world, save it, load it and compare.
func BenchmarkWorld(b *testing.B) {
	b.Run("compatcheck", func(b *testing.B) {
		timeCases(b, "TestWorld", 1)
		var c cycler
		for _, w := range sampleWorlds(b, b.N) {
			c.cycle(b, w)
		}
		c.report(b)
	})
	for name, equal := range map[string]func(a, b World) bool{"cmp": func(a, b World) bool { return cmp.Equal(a, b) }, "by-hand": equalByHand} {
		b.Run("gopter/"+name, func(b *testing.B) { timeGopter(b, equal) })
		b.Run("rapid/"+name, func(b *testing.B) { timeRapid(b, equal) })
	}
	b.Run("bare", func(b *testing.B) {
		var c cycler
		worlds := sampleWorlds(b, b.N)
		b.ResetTimer()
		for i := range b.N {
			c.cycle(b, worlds[i%len(worlds)])
		}
		c.report(b)
	})
}

func timeGopter(b *testing.B, equal func(a, b World) bool) {
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests, parameters.MinSize, parameters.MaxSize = b.N, 0, mostEntries+1
	var c cycler
	worlds := gopterWorld()
	sized := func(p *gopter.GenParameters) *gopter.GenResult { return worlds(p.WithSize(mostEntries + 1)) }
	result := prop.ForAll(func(w World) bool { return equal(w, c.cycle(b, w)) }, sized).Check(parameters)
	require.True(b, result.Passed(), result.Status)
	c.report(b)
}

func timeRapid(b *testing.B, equal func(a, b World) bool) {
	require.NoError(b, flag.Set("rapid.checks", strconv.Itoa(b.N)))
	require.NoError(b, flag.Set("rapid.seed", "1"))
	var c cycler
	worlds := rapidWorld()
	rapid.Check(b, func(t *rapid.T) {
		if w := worlds.Draw(t, "world"); !equal(w, c.cycle(b, w)) {
			t.Fatal("the world changed")
		}
	})
	c.report(b)
}

// BenchmarkGenerate's op makes one world.
func BenchmarkGenerate(b *testing.B) {
	b.Run("compatcheck", func(b *testing.B) {
		_, generator := describe[World](b)
		cases, err := generator.Cases(1)
		require.NoError(b, err)
		for i := cases.Planned(); b.Loop(); i++ {
			if _, err := cases.At(i); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("rapid", func(b *testing.B) {
		require.NoError(b, flag.Set("rapid.checks", strconv.Itoa(b.N)))
		worlds := rapidWorld()
		rapid.Check(b, func(t *rapid.T) { worlds.Draw(t, "world") })
	})
}

// BenchmarkWorkers has the cases of [BenchmarkWorld] on one worker and on two.
func BenchmarkWorkers(b *testing.B) {
	b.Run("1", func(b *testing.B) { timeCases(b, "TestWorld", 1) })
	b.Run("2", func(b *testing.B) { timeCases(b, "TestWorld", 2) })
	b.Run("bare/1", func(b *testing.B) { timeBare(b, 1) })
	b.Run("bare/2", func(b *testing.B) { timeBare(b, 2) })
}

func timeBare(b *testing.B, loops int) {
	defer headroom.Keep()() // or the collector would be a third loop
	worlds := sampleWorlds(b, b.N)
	b.ResetTimer()
	var group sync.WaitGroup
	for range loops {
		group.Go(func() {
			for i := range b.N / loops {
				new(cycler).cycle(b, worlds[i%len(worlds)])
			}
		})
	}
	group.Wait()
}

// BenchmarkActors shows how a case's cost grows with its size.
func BenchmarkActors(b *testing.B) {
	b.Run("200", func(b *testing.B) { timeCases(b, "TestWorld", 1) })
	b.Run("2000", func(b *testing.B) { timeCases(b, "TestCity", 1) })
}
