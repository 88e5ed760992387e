package generators

import (
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/schema"
)

// Cases is an endless sequence of values that depends only on the schema, the
// options and a seed. It opens with planned cases, which cover every field,
// choice and edge. Then come cases that pair the values of different fields,
// and then random ones.
type Cases struct {
	g       *Generator
	seed    int64
	goals   []goal
	planned []schema.Value
	held    int          // about how many bytes those take
	metAt   map[goal]int // the first case to meet each goal
	mutex   sync.Mutex   // guards metAt once the plan is made
}

// Cases plans the sequence for a seed. It fails if the schema allows no value within the limits.
func (g *Generator) Cases(seed int64) (*Cases, error) {
	if g.root == nil {
		return nil, ErrTooManyValues
	}
	c := &Cases{g: g, seed: seed, goals: g.goals(), metAt: map[goal]int{}}
	if g.variation != nil {
		c.planVariations()
		return c, nil
	}
	for _, opening := range []func() strategy{
		func() strategy { return &distinct{} },
		func() strategy { return simplest{} },
		func() strategy { return &distinct{shift: 1} },
		func() strategy { return &alike{} },
	} {
		v, err := g.generate(seed, len(c.planned), opening)
		if err != nil {
			return nil, err
		}
		c.keep(v)
	}
	c.cover()
	c.coverCycles()
	c.coverHuge()
	c.fillToLimit()
	return c, nil
}

// planVariations opens with the real saves, and as many variations as are quick to make.
func (c *Cases) planVariations() {
	const budget, fewest, most = 4 << 20, 1, 16
	for i := range min(max(budget/c.g.options.From[0].Size(), fewest), most) {
		c.keep(c.g.variation.at(c.seed, i))
	}
}

// Planned returns how many cases open the sequence to cover the schema.
func (c *Cases) Planned() int { return len(c.planned) }

// Paired returns how many cases follow the planned ones to pair the values of different fields.
func (c *Cases) Paired() int { return pairRows }

// At returns the case with that index.
func (c *Cases) At(index int) (schema.Value, error) {
	if index < len(c.planned) {
		return c.planned[index], nil
	}
	if c.g.variation != nil {
		return c.measured(c.g.variation.at(c.seed, index), index), nil
	}
	return c.g.generate(c.seed, index, func() strategy {
		if row := index - len(c.planned); row < pairRows {
			// The stride spreads a short run over the whole array.
			return inPairs{(row*37 + int(uint64(c.seed)%pairRows)) % pairRows}
		}
		return atRandom{}
	})
}

// measured notes what a variation covers, as no plan foresees it.
func (c *Cases) measured(v schema.Value, index int) schema.Value {
	c.note(c.g.goalsMetBy(v), index)
	return v
}

// note records the goals that the case with that index meets.
func (c *Cases) note(met map[goal]bool, index int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for g := range met {
		if !c.isMet(g) || index < c.metAt[g] {
			c.metAt[g] = index
		}
	}
}

// Coverage says what the planned cases among the first n cover, and those variations of them that have been made.
func (c *Cases) Coverage(n int) Coverage {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var coverage Coverage
	for _, g := range c.goals {
		class, count := g.site.classes[g.class], &coverage.Edges
		if class.role == choice {
			count = &coverage.Choices
		}
		count.Total++
		if c.isMet(g) && c.metAt[g] < n {
			count.Covered++
		} else {
			coverage.Missed = append(coverage.Missed, g.site.path+": "+class.name)
		}
	}
	return coverage
}

func (c *Cases) keep(v schema.Value) { c.hold(c.measured(v, len(c.planned))) }

func (c *Cases) hold(v schema.Value) {
	const bytesEach = 32
	c.planned = append(c.planned, v)
	c.held += bytesEach*v.Count() + v.Size()
}

func (c *Cases) isMet(g goal) bool {
	_, met := c.metAt[g]
	return met
}

func (c *Cases) unmet(huge bool) []goal {
	return slices.DeleteFunc(slices.Clone(c.goals), func(g goal) bool {
		return c.isMet(g) || g.site.classes[g.class].huge != huge
	})
}

// aimAt returns a value made for the goals. The same attempt gives the same value.
func (c *Cases) aimAt(goals []goal, attempt int) (schema.Value, error) {
	const pastAllCases, mostHeld = 1 << 40, 768 << 20
	if c.held > mostHeld {
		return schema.Value{}, errTooLarge // and the goals are reported as not covered
	}
	return c.g.generate(c.seed, pastAllCases+attempt, func() strategy {
		a := &aimed{wanted: map[*site][]int{}}
		for _, g := range goals {
			a.wanted[g.site] = append(a.wanted[g.site], g.class)
		}
		for s, wanted := range a.wanted {
			// A class that cannot be had must not block those behind it.
			turn := attempt % len(wanted)
			a.wanted[s] = slices.Concat(wanted[turn:], wanted[:turn])
		}
		a.leadsOn = c.g.sitesAbove(func(s *site) bool { return len(a.wanted[s]) > 0 })
		return a
	})
}

// keepIfNew keeps a value that meets one of the goals.
func (c *Cases) keepIfNew(v schema.Value, goals []goal) bool {
	met := c.g.goalsMetBy(v)
	if !slices.ContainsFunc(goals, func(g goal) bool { return met[g] }) {
		return false
	}
	c.note(met, len(c.planned))
	c.hold(v)
	return true
}

func (c *Cases) cover() {
	const (
		mostPlanned = 400
		patience    = 16
	)
	for attempt, misses := 0, 0; len(c.planned) < mostPlanned && misses < patience; attempt++ {
		goals := c.unmet(false)
		if len(goals) == 0 {
			return
		}
		if misses > 0 {
			// Aim at fewer, in case the others crowd these out.
			goals = goals[(misses-1)*len(goals)/patience:]
			goals = goals[:max(1, len(goals)/misses)]
		}
		if v, err := c.aimAt(goals, attempt); err == nil && c.keepIfNew(v, goals) {
			misses = 0
		} else {
			misses++
		}
	}
}

// coverCycles has every reference of a site point onwards, as one alone makes no cycle.
func (c *Cases) coverCycles() {
	const everyOne = 256
	for _, g := range c.unmet(false) {
		if g.site.shape == reference && !c.isMet(g) {
			if v, err := c.aimAt(slices.Repeat([]goal{g}, everyOne), 0); err == nil {
				c.keepIfNew(v, []goal{g})
			}
		}
	}
}

// coverHuge gives each huge container a case of its own, as far as the budget goes. Huge texts share cases.
func (c *Cases) coverHuge() {
	const mostCases, textsInACase = 16, 8
	goals := c.unmet(true)
	texts := slices.DeleteFunc(slices.Clone(goals), func(g goal) bool { return g.site.shape != leaf })
	for i, batch := range slices.Collect(slices.Chunk(texts, textsInACase)) {
		if v, err := c.aimAt(batch, 0); err == nil && i < mostCases {
			c.keepIfNew(v, batch)
		}
	}
	containers := slices.DeleteFunc(goals, func(g goal) bool { return g.site.shape == leaf })
	for i := range min(len(containers), mostCases) {
		// With too many, the seed decides which, so that other runs reach the rest.
		g := containers[(uint64(i)+uint64(c.seed)*mostCases)%uint64(len(containers))]
		if v, err := c.aimAt([]goal{g}, 0); err == nil && !c.keepIfNew(v, []goal{g}) && v.Size() > c.g.room()/2 {
			c.keep(v) // as long as the limits allow
		}
	}
}

// fillToLimit adds a save near the declared size limit, if no case is there yet.
func (c *Cases) fillToLimit() {
	isLarge := func(v schema.Value) bool { return v.Size() > c.g.room()*2/3 }
	if c.g.options.MaxSize == 0 || slices.ContainsFunc(c.planned, isLarge) {
		return
	}
	for _, s := range c.g.sites {
		if s.typ.Kind != schema.KindString || s.cheap == len(s.classes) || allowedLengths(s.typ).Max != schema.NoMaxLength {
			continue
		}
		if filled, err := c.g.settle(c.g.withLongText(c.planned[0], s)); err == nil && isLarge(filled) && c.g.fits(filled) {
			c.keep(filled)
			return
		}
	}
}

// withLongText spends most of the room that v leaves on the first text at a site.
func (g *Generator) withLongText(v schema.Value, at *site) schema.Value {
	spare := max(0, g.room()*9/10-v.Size())
	return g.replaceAt(v, at, func(old schema.Value) schema.Value {
		defer func() { spare = 0 }()
		return schema.String(old.Text() + strings.Repeat("a", spare))
	})
}

// replaceAt passes every value at a site through replace.
func (g *Generator) replaceAt(v schema.Value, at *site, replace func(schema.Value) schema.Value) schema.Value {
	var change func(*site, schema.Value) (schema.Value, bool)
	change = func(s *site, v schema.Value) (schema.Value, bool) {
		if s == at {
			return replace(v), true
		}
		return s.rebuild(v, change)
	}
	changed, _ := change(g.root, v)
	return changed
}
