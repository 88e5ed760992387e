package trace

import (
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A Law is one that every correct loader keeps, named by how it is broken.
type Law int

// The laws.
const (
	// Loss is a value that has no effect, or that a real save holds and does not get back.
	Loss Law = iota
	// Swap is a value that lands in another place while its own gets another's.
	Swap
	// Corruption is a value or a list that is accepted and comes back wrong.
	Corruption
	// Trim is a corruption that the loader may well mean, of a value that no real save has.
	Trim
	// Drift is a change that loading what the game just wrote makes.
	Drift
	// Unloadable is a save that the game wrote and does not load.
	Unloadable
	// Shape is a part of an upgraded save that is of another kind than in today's real saves.
	Shape
	// Leftover is an old field that is still there, beside the lack of one that today's real saves all have.
	Leftover
	// Refused is a value within the bounds that the schema declares, which the game does not load.
	Refused
)

// A Violation is one broken law at one place.
type Violation struct {
	Law Law
	// Path is a pattern or a place, and At the name of one part that shows it.
	Path, At string
	// Cause, if set, is the same for the violations that one mistake explains.
	Cause string
	// Detail is a sentence on what was seen, or "".
	Detail string
	// Given is the value in the save, Loaded what came back, and Again what a second load made of that.
	Given, Loaded, Again schema.Value
	// FoundAt is where the value went.
	FoundAt string
	// Needs holds the changes to the real save that it takes.
	Needs []string
	// Parts names each part that is lost, where others of the pattern are not.
	Parts []string
	// Base names the real save, and Save is the file that shows the violation.
	Base string
	Save formats.Save
	// Outcome is set if the game did not load a save.
	Outcome target.Outcome
	// isOfZero means that zero was taken for a value that was never set.
	isOfZero bool
}

// violate keeps the first violation of each law at each path, with the parts of the later ones.
func (t *tracer) violate(v Violation) {
	i := slices.IndexFunc(t.Violations, func(other Violation) bool { return other.Law == v.Law && other.Path == v.Path })
	if i < 0 {
		t.Violations = append(t.Violations, v)
		return
	}
	for _, part := range v.Parts {
		if first := &t.Violations[i]; !slices.Contains(first.Parts, part) {
			first.Parts = append(first.Parts, part)
		}
	}
}

// violateWith reports what one change to a real save shows.
func (t *tracer) violateWith(b *base, e *experiment, v Violation) {
	v.Base, v.Save = b.Name, e.save
	if len(e.changes) == 1 {
		v.Path, v.At, v.Given = e.changes[0].pattern, e.changes[0].name, e.changes[0].to
	}
	t.violate(v)
}

// judge turns all that was seen into places, violations and facts.
func (t *tracer) judge() {
	t.forgetDice()
	t.IsCutShort = t.spent >= t.MostLoads
	j := t.newJudge()
	if j.findsAnyLoss() {
		// A value that varies by itself is no loss, and may have been the same by chance.
		const repeats = 3
		for i := range repeats {
			if b := t.bases[i%len(t.bases)]; b.rewritten != nil {
				t.control(b)
			}
		}
		t.forgetDice()
		for _, b := range t.bases {
			j.retryLosses(b)
		}
		j = t.newJudge()
	}
	t.describe(j)
	j.checkLosses()
	for _, b := range t.bases {
		j.checkRealValues(b)
		j.checkSwaps(b)
		t.checkShape(b, b.Save, b.result)
	}
}

func (t *tracer) describe(j *judge) {
	for _, b := range t.bases {
		j.excuseDeclared(b)
		j.excuseOmitted(b)
	}
	t.Places = j.places()
	t.Facts = oneForEachChange(append(j.facts(), t.tested...))
	t.Varying = slices.Compact(slices.Sorted(maps.Values(t.noise.values)))
}
