package oracles

import (
	"context"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Hostile checks that the game stands up to a damaged save: it does not crash, hang, exhaust memory
// or build a canary, and what it accepts it can save and load again. The case's Detail, if any, says
// whether the save must be refused or must load, and its Before is the save as it was before the damage.
// With moves, what it accepts must survive those too. A thorough case also shows that a refusal leaves a running game as it was.
func Hostile(ctx context.Context, g *Game, c Case) (Verdict, error) {
	damage, valid := hostile.RecordIn(c.Detail, g.limits())
	if !valid || c.Save == nil {
		return Verdict{}, ErrNotApplicable
	}
	h := hostileCase{g, c, damage}
	outcome, err := g.Target.Run(ctx, target.Request{Save: c.Save, Fresh: c.Fresh, Memory: damage.Memory})
	if err != nil {
		return Verdict{}, err
	}
	failures, err := h.judge(ctx, outcome)
	return Verdict{Failures: failures, Save: c.Save, Resaved: outcome.Saved}, err
}

func (g *Game) limits() hostile.Limits { return hostile.Limits{Size: g.MaxSize, Depth: g.MaxDepth} }

// A hostileCase is one damaged save on its way through the checks.
type hostileCase struct {
	*Game
	Case
	hostile.Record
}

func (h hostileCase) judge(ctx context.Context, outcome target.Outcome) ([]Failure, error) {
	accepted := outcome.Status == target.Loaded || outcome.Saving
	switch {
	case outcome.Canaries > 0 && h.IsCall():
		return h.fails(finding.HostileCanary, "canary", "The game runs code that is in "+h.subject()+".",
			"parse the save, or run it with an empty table as its environment"), nil
	case outcome.Canaries > 0 && h.IsPollution():
		return h.fails(finding.HostileCanary, "prototype", "The game adds a member to Object.prototype, and so to every object, for "+h.subject()+".",
			"merge by the keys of the game's defaults, or skip __proto__ and constructor"), nil
	case outcome.Canaries > 0:
		return h.fails(finding.HostileCanary, "canary", "The game builds a type that a save asks for, in "+h.subject()+".",
			"build only types from a fixed list, and look the name up before anything is constructed"), nil
	case brokeDown(outcome) && outcome.Saving:
		return h.broke(outcome, "when it saves after accepting "), nil
	case brokeDown(outcome):
		return h.broke(outcome, "on "), nil
	case accepted && h.Demand == hostile.MustRefuse:
		return h.wronglyAccepted(ctx, outcome)
	case accepted:
		failures, err := h.unstable(ctx, outcome)
		if failures != nil || err != nil || h.Moves == nil || outcome.Status != target.Loaded {
			return failures, err
		}
		return h.played(ctx, outcome)
	case h.Demand == hostile.MustLoad:
		return h.fails(finding.Hostile.Rule(finding.Fault(h.Breach)), "within", "The game refuses "+h.subject()+", which is within its limit"+because(outcome.Reason),
			"refuse only what is above the limit, count brackets only outside strings, or declare the limit that the loader has"), nil
	case h.Thorough && outcome.Status == target.Refused:
		return h.halfLoaded(ctx)
	}
	return nil, nil
}

func (h hostileCase) subject() string { return fmt.Sprintf("a version %s save %s", h.Version, h.What) }

func (h hostileCase) fails(rule finding.Rule, cause, message, fix string) []Failure {
	return []Failure{{CauseName: cause, Finding: Finding{
		Rule: rule, Severity: Error, Version: h.Version, Path: h.Pattern, File: h.File, Message: message, Fix: fix,
	}}}
}

func (h hostileCase) broke(outcome target.Outcome, when string) []Failure {
	rule, verb, cause, fix := finding.HostileCrash, "crashes", kindOfError(outcome.Reason), "check for this damage before the value is used, and refuse the save or repair it"
	switch {
	case outcome.Status == target.Hung:
		rule, verb, cause, fix = finding.HostileHang, "hangs", "hang", "make each pass of the loop use up input or mark what it has visited, and refuse the save otherwise"
	case outcome.Exhausted:
		rule, verb, cause = finding.HostileMemory, "takes too much memory", "memory"
		fix = "compare a length with the bytes that are left before allocating, and inflate no more than a limit"
	}
	failures := h.fails(rule, cause, fmt.Sprintf("The game %s %s%s%s", verb, when, h.subject(), because(outcome.Reason)), fix)
	broken := fatal(rule, h.Version, "", "", outcome)
	failures[0].Output, failures[0].Breakdown, failures[0].CostsRestart = broken.Output, broken.Breakdown, broken.CostsRestart
	if d := h.libraryAtFault(outcome); d != nil {
		failures[0].Severity, failures[0].CauseName, failures[0].Fix = Warning, d.Name, d.Damage.Library.Fix
	}
	return failures
}

// libraryAtFault returns the format whose usual decoder used up the game's memory, or nil.
func (h hostileCase) libraryAtFault(outcome target.Outcome) *format.Definition {
	for _, d := range registry.Formats {
		if !outcome.Exhausted || d.Damage.Library == nil {
			continue
		}
		isInStack := strings.Contains(outcome.Output, d.Damage.Library.Frame)
		if isInStack || (h.Count && d == h.traits(h.Version)) {
			return d
		}
	}
	return nil
}

// kindOfError is a reason up to its first colon. One handler would catch all the errors of a kind, whatever the damage.
func kindOfError(reason string) string {
	kind, _, _ := strings.Cut(finding.WithoutParticulars(strings.TrimPrefix(reason, "refused: ")), ": ")
	return "(" + kind + ")"
}
