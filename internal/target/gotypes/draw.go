package gotypes

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"time"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/schema"
)

// Samples draws from the game's generators, the same values on every run, by schema type name.
// It gives up as soon as it is plain that this would take longer than the allowance.
func (m *Model) Samples(allowance time.Duration, kept map[reflect.Type][]reflect.Value) (map[string][]schema.Value, error) {
	const draws, fewestTimed = 300, 5
	samples := map[string][]schema.Value{}
	allowance /= time.Duration(len(m.generated) + 1)
	for _, c := range m.generated {
		start := time.Now()
		for i := len(kept[c.goType]); i < draws; i++ {
			x, err := drawOne(c.generator, c.goType, i)
			if err != nil {
				return nil, err
			}
			kept[c.goType] = append(kept[c.goType], x)
			if each := time.Since(start) / time.Duration(i+1); i >= fewestTimed && time.Since(start) > time.Second && each*draws > allowance {
				needed := (2 * each * draws * time.Duration(len(m.generated)+1)).Round(time.Second)
				return nil, fmt.Errorf("the generator for %s in Game.Generators takes %s a value, and %d are drawn; make it quicker, give a few states in Game.Examples in its place, or set `target.timeout` to %s",
					c.goType, each.Round(time.Millisecond), draws, needed)
			}
		}
		for _, x := range kept[c.goType] {
			samples[c.typ.Name] = append(samples[c.typ.Name], c.read(x))
		}
	}
	return samples, nil
}

// Digest names a value in [Own].
func Digest(v schema.Value) string { return fmt.Sprintf("%.8x", sha256.Sum256(v.AppendJSON(nil))) }

// drawn returns what the game's generator makes that has this value, with all that no value shows of it.
func (m *Model) drawn(c *codec, v schema.Value) (reflect.Value, bool) {
	if c.generator == nil || !mayHoldStructs(c.goType) {
		return reflect.Value{}, false
	}
	i, isDrawn := m.own.Drawn[c.typ.Name][Digest(v)]
	x, err := drawOne(c.generator, c.goType, i)
	if err == nil && x.Kind() == reflect.Struct && !m.donors[c.goType].IsValid() {
		m.donors[c.goType], _ = drawOne(c.generator, c.goType, 0)
	}
	return x, isDrawn && err == nil
}

// drawOne gives each index a seed of its own, so that any value can be made again alone. The result is addressable.
func drawOne(generator gopter.Gen, t reflect.Type, index int) (reflect.Value, error) {
	drawn, err := draw(generator, t, int64(index)+1, 1)
	if err != nil {
		return reflect.Value{}, err
	}
	return drawn[0], nil
}

func draw(generator gopter.Gen, t reflect.Type, seed int64, count int) ([]reflect.Value, error) {
	const largest, triesEach, fewestTries = 20, 50, 2000
	parameters := gopter.DefaultGenParameters().CloneWithSeed(seed).WithSize(largest)
	var drawn []reflect.Value
	for try := 0; try < max(fewestTries, count*triesEach) && len(drawn) < count; try++ {
		result, ok := generator(parameters).Retrieve()
		if !ok || result == nil {
			continue
		}
		x := reflect.Indirect(reflect.ValueOf(result))
		if reflect.TypeOf(result).AssignableTo(t) {
			x = reflect.ValueOf(result)
		}
		fits := x.IsValid() && (x.Type().AssignableTo(t) || (x.Kind() == t.Kind() && x.CanConvert(t)))
		if !fits {
			return nil, fmt.Errorf("the generator for %s makes a %T", t, result)
		}
		if x.Type() != t { // to convert makes a copy, which nothing points back at
			x = x.Convert(t)
		}
		drawn = append(drawn, addressable(x))
	}
	if len(drawn) == 0 {
		return nil, fmt.Errorf("the generator for %s makes no values", t)
	}
	return drawn, nil
}

// DrawnStates returns pointers to a few states from the game's generator for the saved type, if it has one.
func (m *Model) DrawnStates() (states []reflect.Value) {
	const few = 8
	for i := 0; i < few && m.root.generator != nil; i++ {
		if x, err := drawOne(m.root.generator, m.root.goType, i); err == nil {
			states = append(states, x.Addr())
		}
	}
	return states
}
