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
	n.values[d.name] = d.pattern
	n.entries[d.pattern] = n.entries[d.pattern] || d.entry != ""
}

// learnClocks finds the values of a result that are the present time, which two quick loads may share.
func (n noise) learnClocks(root *schema.Type, save, result schema.Value) {
	d := differ{inStep: func(string) bool { return true }}
	d.compare(address{typ: root}, save, result, 0)
	now := time.Now()
	var dates []string
	for _, found := range d.found {
		isThisYear := strings.EqualFold(lastKey(found.name), "year") && plainKey(found.after) == strconv.Itoa(now.Year())
		if isThisYear && infer.IsSplitTime(result.At(parentOf(found.pointer))) {
			dates = append(dates, parentOf(found.pointer))
		}
		if infer.IsNow(found.after, now) || infer.IsSaveTime(lastKey(found.name), found.after) {
			n.values[found.name] = found.pattern
		}
	}
	if dates != nil {
		eachLeaf(address{typ: root}, result, 0, func(at address, _ schema.Value) {
			if slices.Contains(dates, parentOf(at.pointer)) {
				n.values[at.name] = at.pattern
			}
		})
	}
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
