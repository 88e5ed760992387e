package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/oracles"
)

// A suspect is the first case that showed a cause.
type suspect struct {
	key      string
	order    int64
	failure  oracles.Failure
	hearing  hearing
	specimen *specimen
	fate     fate
	// statuses says what the cause makes of each version that it showed in.
	statuses map[string]string
}

// try judges a specimen, and returns the errors that it is the first to show.
func (z *Fuzzer) try(ctx context.Context, s *specimen, number int) (fresh []*suspect, err error) {
	const mostSuspects = 256
	h, err := z.hearStored(ctx, s.toJudge())
	if err != nil {
		return nil, err
	}
	z.mutex.Lock()
	defer z.mutex.Unlock()
	z.judged++
	if h.applied && h.isOrdinary() {
		z.countCase(h)
	}
	for _, f := range h.verdict.Failures {
		if f.Family() == "schema" && !z.wants("schema") {
			continue
		}
		sorted := f.Finding
		met := &suspect{order: z.orderOf(f, h.minimal, number), failure: f, hearing: h, specimen: s, fate: z.sort(&sorted, f), statuses: map[string]string{}}
		// What a waiver covers is kept apart, so that it hides nothing that the waiver does not.
		met.key = fuzz.Digest(fmt.Append(nil, z.config.Kind, " ", causeOf(f), " ", met.fate))
		first := z.suspects[met.key]
		switch {
		case met.fate == isOff || (first == nil && len(z.suspects) == mostSuspects):
			continue
		case first == nil && met.fate == isNew && sorted.Severity == finding.Error:
			fresh = append(fresh, met)
		case first != nil:
			met.statuses = first.statuses
		}
		met.statuses[f.Version] = statusAfter(f.Finding)
		if first == nil || met.order < first.order {
			z.suspects[met.key] = met
		}
	}
	return fresh, nil
}

// countCase counts a valid save once. Past the many that it can remember it counts no more.
func (z *Fuzzer) countCase(h hearing) {
	const mostRemembered = 1 << 21
	hash := mix(hashOfSave(h.verdict.Save), uint64(z.indexOf(h.Version)))
	if !z.given[hash] && len(z.given) < mostRemembered {
		z.given[hash] = true
		z.tried[h.Version]++
	}
}

// sort is [sieve.sort] for a failure that a search met. Where its path says nothing of its cause, only [Fuzzer.Excused] can tell that it is known.
func (z *Fuzzer) sort(f *finding.Finding, seen oracles.Failure) fate {
	lot := z.sieve.sort(f)
	isBlamed := seen.Fatal && f.Path != ""
	if lot == isKnown && hasNoFixedPath(seen) && !isBlamed {
		return isNew
	}
	return lot
}

// orderOf puts a valid save before a damaged one, as it says more, then a stored finding, the newest version and the earliest case.
func (z *Fuzzer) orderOf(f oracles.Failure, stored bool, number int) int64 {
	const ageShift, newShift, damagedShift = 40, 51, 52
	order := int64(len(z.versions)-1-z.indexOf(f.Version))<<ageShift | int64(number)
	if !stored {
		order |= 1 << newShift
	}
	if f.Family() == "hostile" {
		order |= 1 << damagedShift
	}
	return order
}

var innermostFrame = regexp.MustCompile(`(?m)^\t.*?([^/\\]+\.go:\d+)`)

// causeOf is the same for the failures that one fault explains, in whatever process and run.
func causeOf(f oracles.Failure) string {
	name := strings.TrimPrefix(string(f.Rule), string(f.Family()))
	switch frame := innermostFrame.FindStringSubmatch(f.Output); {
	case isHang(f):
		return string(f.Rule)
	case name == "/crash" && exhaustion.MatchString(f.Message):
		return name + strings.ToLower(exhaustion.FindString(f.Message))
	case name == "/crash" && frame != nil:
		return name + frame[1]
	case f.Fatal:
		return name + gist(f.Message)
	case slices.Contains(aboutValues, f.Rule):
		return "value " + cmp.Or(f.CauseName, f.Path)
	case f.CauseName != "":
		return string(f.Rule) + gist(f.CauseName)
	}
	return string(f.Rule) + f.Path
}

// hasNoFixedPath reports whether a failure's path depends on the case that happened to show it.
func hasNoFixedPath(f oracles.Failure) bool {
	return f.Fatal || f.Family() == "hostile" || f.Family() == "apply"
}

// countNew is called with the mutex held.
func (z *Fuzzer) countNew() (n int) {
	for _, s := range z.suspects {
		if _, excused := z.excused[causeOf(s.failure)]; s.fate == isNew && !excused {
			n++
		}
	}
	return n
}

// Excused returns the causes that are waived or known. A waiver or a baseline names a path, and a fuzzer
// meets the same crash at any path or none, so the gate is run once to learn what is behind each.
func (z *Fuzzer) Excused(ctx context.Context) ([]string, error) {
	if z.excused == nil && len(z.config.Waivers)+len(z.sieve.known) > 0 {
		gate, err := z.newRun(Options{Seed: 1, Jobs: z.Jobs, Only: z.Only, Progress: z.Progress})
		if err == nil {
			_, err = gate.checkAll(ctx)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		z.excused = map[string]*lead{}
		for _, l := range gate.leads {
			if seen := l.best().Failure; l.fate != isNew && hasNoFixedPath(seen) {
				z.excused[causeOf(seen)] = l
			}
		}
	}
	return slices.Collect(maps.Keys(z.excused)), nil
}
