package oracles

import (
	"context"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Hostile checks that the game stands up to a damaged save: it does not crash, hang, exhaust memory
// or build a canary, and what it accepts it can save and load again. The case's Detail, if any, says
// whether the save must be refused or must load, and its Before is the save as it was before the damage.
// A thorough case also shows that a refusal leaves a running game as it was.
func Hostile(ctx context.Context, g *Game, c Case) (Verdict, error) {
	charge, valid := hostile.ChargeIn(c.Detail, g.limits())
	if !valid || c.Save == nil {
		return Verdict{}, ErrNotApplicable
	}
	a := assault{g, c, charge}
	outcome, err := g.Target.Run(ctx, target.Request{Save: c.Save, Fresh: c.Fresh, Memory: charge.Memory})
	if err != nil {
		return Verdict{}, err
	}
	failures, err := a.judge(ctx, outcome)
	return Verdict{Failures: failures, Save: c.Save, Resaved: outcome.Saved}, err
}

func (g *Game) limits() hostile.Limits { return hostile.Limits{Size: g.MaxSize, Depth: g.MaxDepth} }

// An assault is one damaged save on its way through the checks.
type assault struct {
	*Game
	Case
	hostile.Charge
}

func (a assault) judge(ctx context.Context, outcome target.Outcome) ([]Failure, error) {
	accepted := outcome.Status == target.Loaded || outcome.Saving
	switch {
	case outcome.Canaries > 0:
		return a.fails(finding.HostileCanary, "canary", "The game builds a type that a save asks for, in "+a.subject()+".",
			"build only types from a fixed list, and look the name up before anything is constructed"), nil
	case outcome.Status == target.Crashed || outcome.Status == target.Hung:
		return a.broke(outcome, map[bool]string{false: "on ", true: "when it saves after accepting "}[outcome.Saving]), nil
	case accepted && a.Demand == hostile.MustRefuse:
		return a.wronglyAccepted(ctx, outcome)
	case accepted:
		return a.unstable(ctx, outcome)
	case a.Demand == hostile.MustLoad:
		return a.fails(finding.Hostile.Rule(finding.Fault(a.Breach)), "within", "The game refuses "+a.subject()+", which is within its limit"+because(outcome.Reason),
			"refuse only what is above the limit, count brackets only outside strings, or declare the limit that the loader has"), nil
	case a.Thorough && outcome.Status == target.Refused:
		return a.halfLoaded(ctx)
	}
	return nil, nil
}

func (a assault) subject() string { return fmt.Sprintf("a version %s save %s", a.Version, a.What) }

func (a assault) fails(rule finding.Rule, cause, message, fix string) []Failure {
	return []Failure{{CauseName: cause, Finding: Finding{
		Rule: rule, Severity: Error, Version: a.Version, Path: a.Pattern, File: a.File, Message: message, Fix: fix,
	}}}
}

func (a assault) broke(outcome target.Outcome, when string) []Failure {
	rule, verb, cause, fix := finding.HostileCrash, "crashes", kindOfError(outcome.Reason), "check for this damage before the value is used, and refuse the save or repair it"
	switch {
	case outcome.Status == target.Hung:
		rule, verb, cause, fix = finding.HostileHang, "hangs", "hang", "make each pass of the loop use up input or mark what it has visited, and refuse the save otherwise"
	case outcome.Exhausted:
		rule, verb, cause = finding.HostileMemory, "takes too much memory", "memory"
		fix = "compare a length with the bytes that are left before allocating, and inflate no more than a limit"
	}
	failures := a.fails(rule, cause, fmt.Sprintf("The game %s %s%s%s", verb, when, a.subject(), because(outcome.Reason)), fix)
	broken := fatal(rule, a.Version, "", "", outcome)
	failures[0].Output, failures[0].Breakdown, failures[0].CostsRestart = broken.Output, broken.Breakdown, broken.CostsRestart
	if outcome.Exhausted && a.isGobsOwn(outcome) {
		failures[0].Severity, failures[0].CauseName = Warning, "gob"
		failures[0].Fix = "encoding/gob makes a nil map as large as the save says: make the map before decoding, or keep a checksum and take no saves from other players"
	}
	return failures
}

// isGobsOwn reports whether the memory went to the standard library, which a game cannot always prevent.
func (a assault) isGobsOwn(outcome target.Outcome) bool {
	_, format := a.Describe(a.Version)
	return strings.Contains(outcome.Output, "gob.(*Decoder).decodeMap") || (strings.HasSuffix(format.Name(), "gob") && strings.HasSuffix(a.Name, "-count"))
}

// kindOfError is a reason up to its first colon. One handler would catch all the errors of a kind, whatever the damage.
func kindOfError(reason string) string {
	kind, _, _ := strings.Cut(finding.WithoutParticulars(strings.TrimPrefix(reason, "refused: ")), ": ")
	return "(" + kind + ")"
}
