package trace

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// noise is what differs between two loads of one save.
type noise struct {
	// values holds the patterns of the leaves that do, by their names, and orders the names of the lists whose order does.
	values map[string]string
	orders map[string]bool
	// memberships holds the names of the lists and objects whose parts come and go.
	memberships map[string]bool
	// entries holds the patterns of the maps in which some entry varies. So may any other that the game adds, which is
	// one whose key is not among savedKeys.
	entries, savedKeys map[string]bool
}

func newNoise() noise {
	return noise{map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (n noise) clone() noise {
	return noise{maps.Clone(n.values), maps.Clone(n.orders), maps.Clone(n.memberships), maps.Clone(n.entries), maps.Clone(n.savedKeys)}
}

// learn takes in two results of one save.
func (n noise) learn(root *schema.Type, a, b schema.Value) {
	var d differ
	d.compare(address{typ: root}, a, b, 0)
	for _, p := range d.pairings {
		if p.isReordered() {
			n.orders[p.name] = true
		}
	}
	for _, found := range d.found {
		n.add(found)
	}
}

func (n noise) add(d difference) {
	if d.whole != nil {
		n.memberships[parentOf(d.whole.name)] = true
		return
	}
	n.addValue(d.address)
}

func (n noise) addValue(at address) {
	n.values[at.name] = at.pattern
	n.entries[at.pattern] = n.entries[at.pattern] || at.entry != ""
}

// learnClocks finds the values of a result that are the present time, which two quick loads may share.
func (n noise) learnClocks(root *schema.Type, save, result schema.Value) {
	d := differ{inStep: func(string) bool { return true }}
	d.compare(address{typ: root}, save, result, 0)
	now := time.Now()
	hasChanged := map[string]bool{}
	for _, found := range d.found {
		hasChanged[parentOf(found.name)] = true
		if infer.IsNow(found.after, now) || infer.IsSaveTime(lastKey(found.name), found.after) {
			n.addValue(found.address)
		}
	}
	eachLeaf(address{typ: root}, result, 0, func(at address, v schema.Value) {
		if !hasChanged[parentOf(at.name)] || plainKey(v) != strconv.Itoa(now.Year()) {
			return
		}
		if date := result.At(parentOf(at.pointer)); isSplitNow(date, now) {
			for _, m := range date.Members() {
				key := schema.Join("", m.Key)
				n.addValue(address{name: parentOf(at.name) + key, pattern: parentOf(at.pattern) + key, entry: at.entry})
			}
		}
	})
}

// isSplitNow reports whether an object is today's date in its parts, give or take a time zone.
func isSplitNow(date schema.Value, now time.Time) bool {
	isToday := func(m schema.Member) bool {
		day, _ := m.Value.Float()
		return slices.ContainsFunc([]int{-1, 0, 1}, func(days int) bool { return int(day) == now.AddDate(0, 0, days).Day() })
	}
	i := slices.IndexFunc(date.Members(), func(m schema.Member) bool { return strings.EqualFold(m.Key, "day") })
	return infer.IsSplitTime(date) && (i < 0 || isToday(date.Members()[i]))
}

func (n noise) has(name string) bool { return n.values[name] != "" }

func (n noise) covers(d difference) bool {
	return n.has(d.name) || (n.entries[d.pattern] && !n.savedKeys[d.entry]) || (d.whole != nil && n.memberships[parentOf(d.whole.name)])
}

// between returns how two results differ, less the noise.
func (n noise) between(root *schema.Type, a, b schema.Value) []difference {
	d := differ{inStep: func(name string) bool { return !n.orders[name] }}
	d.compare(address{typ: root}, a, b, 0)
	return slices.DeleteFunc(d.found, n.covers)
}
