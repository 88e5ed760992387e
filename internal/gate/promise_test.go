package gate_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/schema"
)

// A saveMaker draws saves as a game might have written them: with parts that come and go between saves and versions.
type saveMaker struct{ *rand.Rand }

var fieldNames = strings.Fields("gold hp name pet items stats level flags quests title mode speed seed inventory realTime position")

// A shape draws one value of a place.
type shape func() schema.Value

func (m saveMaker) scalar() shape {
	return []shape{
		func() schema.Value { return schema.Int(m.Int64N(3)) },
		func() schema.Value { return schema.Int(m.Int64N(100_000) - 100) },
		func() schema.Value { return schema.Float(float64(m.IntN(1000)) / 8) },
		func() schema.Value { return schema.Bool(m.IntN(2) == 0) },
		func() schema.Value { return schema.String([]string{"", "easy", "hard", "Zoë", "rope"}[m.IntN(5)]) },
		func() schema.Value {
			return []schema.Value{schema.Null(), schema.Int(7), schema.String("7")}[m.IntN(3)]
		},
	}[m.IntN(6)]
}

func (m saveMaker) shape(depth int) shape {
	if depth == 0 {
		return m.scalar()
	}
	switch m.IntN(7) {
	case 0:
		return m.object(depth - 1)
	case 1:
		return m.list(m.shape(depth - 1))
	case 2:
		arms := []shape{m.object(depth - 1), m.object(depth - 1), m.object(0)}
		return m.list(func() schema.Value {
			arm := m.IntN(len(arms))
			return arms[arm]().With("type", schema.String(fmt.Sprint("kind", arm)))
		})
	case 3:
		entry := m.shape(depth - 1)
		return func() schema.Value {
			entries := schema.Object()
			for range m.IntN(4) {
				entries = entries.With(fmt.Sprint("cave/", m.IntN(9)), entry())
			}
			return entries
		}
	}
	return m.scalar()
}

func (m saveMaker) list(item shape) shape {
	return func() schema.Value {
		items := make([]schema.Value, m.IntN(4))
		for i := range items {
			items[i] = item()
		}
		return schema.List(items...)
	}
}

func (m saveMaker) object(depth int) shape {
	type field struct {
		name   string
		shape  shape
		isRare bool
	}
	var fields []field
	for _, i := range m.Perm(len(fieldNames))[:2+m.IntN(4)] {
		fields = append(fields, field{fieldNames[i], m.shape(depth), m.IntN(2) == 0})
	}
	return func() schema.Value {
		object := schema.Object()
		for _, f := range fields {
			if !f.isRare || m.IntN(2) == 0 {
				object = object.With(f.name, f.shape())
			}
		}
		return object
	}
}

func pointersIn(v schema.Value) []string {
	return slices.DeleteFunc(v.Find("/**"), func(at string) bool { return at == "" || at == "/version" || at == "/savedAt" })
}

// The loader harms one value of one stored save, and no other save, so that generated ones cannot find it.
func TestALoaderThatHarmsAnyOneStoredValueNeverPasses(t *testing.T) {
	histories := 8
	if os.Getenv("COMPATCHECK_LONG") != "" {
		histories = 100
	}
	tried := 0
	for seed := range uint64(histories) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { tried += harmEachValue(t, saveMaker{rand.New(rand.NewPCG(seed, 0))}) })
	}
	t.Logf("%d loaders", tried)
	assert.Greater(t, tried, 5*histories)
}

func harmEachValue(t *testing.T, m saveMaker) (tried int) {
	const mostValues = 12
	root, keepsStamp := m.object(2), m.IntN(4) == 0
	versions := make([][]string, 1+m.IntN(4))
	stamp := 1
	var saves []schema.Value
	for i := range versions {
		if !keepsStamp {
			stamp = i + 1
		}
		for range 1 + m.IntN(3) {
			save := root().With("version", schema.Int(int64(stamp))).With("savedAt", schema.Int(1_700_000_000+int64(len(saves))))
			saves, versions[i] = append(saves, save), append(versions[i], save.String())
		}
	}
	adopted(t, versions...)
	keeps := stamping(stamp).then(zeroing("/savedAt"))
	// These saves hold a number in one version and a text in the next, as no game's do.
	write(t, yaml, read(t, yaml)+"severity: {forward/shape: off}\n")
	options := run.Options{Seed: 1, Cases: 2, Jobs: 1}
	sound := checkWith(t, keeps, options)
	require.Empty(t, errorsIn(sound), "the loader that keeps everything\n%s", textOf(t, sound))

	for range mostValues {
		save := saves[m.IntN(len(saves))]
		pointers := pointersIn(save)
		if len(pointers) == 0 {
			continue
		}
		at := pointers[m.IntN(len(pointers))]
		for _, to := range []schema.Value{{}, []schema.Value{schema.Int(0), schema.String("x"), schema.Bool(true), schema.Null()}[m.IntN(4)]} {
			if !isHarm(at, save.At(at), to) {
				continue
			}
			harms := game(func(data []byte) []byte {
				if string(data) == save.String() {
					return save.WithAt(at, to).AppendJSON(nil)
				}
				return data
			})
			tried++
			if checkWith(t, harms.then(keeps), options).OK {
				t.Errorf("passes with %s set to %s in %s", at, to.Brief(), save)
			}
		}
	}
	return tried
}

// isHarm leaves out what no check could tell from a conversion: another name for a name, a start for what held nothing, and a default that is left out.
func isHarm(at string, saved, to schema.Value) bool {
	holdsSomething := slices.ContainsFunc(saved.Find("/**"), func(inner string) bool {
		part := saved.At(inner)
		n, _ := part.Float()
		isLikelyDefault := !to.Exists() && (n == 1 || part.Bool())
		return !isLikelyDefault && (n != 0 || part.Bool() || (part.Text() != "" && path.Base(at+inner) != "type"))
	})
	return holdsSomething && !to.Equal(saved) && (saved.Text() == "" || to.Text() == "")
}
