// Package oracles holds the promises that a game's saves must keep. An [Oracle] judges
// one [Case] of a [Game], and returns a [Verdict] with a [Failure] for each promise that is broken.
//
// An oracle takes the expected value from the schema history, from a file that a person can review,
// or from a law that every correct loader keeps. It does not choose, shrink or store cases.
//
// # Adding an oracle
//
// Write NAME.go here, with the rule and the oracle:
//
//	var grows = finding.Declare(finding.Description{
//		Name: "roundtrip/grows", Severity: Error, Meaning: "A sentence.", Example: "A sentence.", Fix: "A sentence.",
//	})
//
//	// Grows checks that ...
//	func Grows(ctx context.Context, g *Game, c Case) (Verdict, error) {
//		verdict, err := g.load(ctx, finding.RoundTrip, c)
//		if err != nil || verdict.Failures != nil {
//			return Verdict{}, cmp.Or(err, ErrNotApplicable) // a save that does not load is another oracle's to report
//		}
//		if verdict.Resaved.Size() <= 2*verdict.Save.Size() {
//			return verdict, nil
//		}
//		return verdict.with(Failure{Finding: Finding{Rule: grows, Severity: Error, Version: c.Version, Message: "...", Fix: "..."}}), nil
//	}
//
// An oracle returns [ErrNotApplicable] if the game lacks what it needs. For a running game it builds a script with g.scriptOf, and
// runs it with g.play. An error of the roundtrip or forward family gives its version the status loses-data, and one of another
// family leaves the status alone.
//
// In internal/gate/family/table.go, declare its check, and list that under onEachVersion in its family's line:
//
//	grows = testcase.Declare(testcase.Check{Name: "grows", Family: finding.RoundTrip, Oracle: oracles.Grows})
//
// It is then given one save of each version. For other cases, write a step that chooses them, as checkNewer does, and list that
// under steps. A new family is a finding.DeclareFamily and a line of that table. Stored findings know a check by its name, so that
// must never change. Its failures are confirmed, shrunk, stored, waived and replayed like any others.
//
// Every rule needs a pair of tests: a case that fires it at a given path, and the same case without the mistake, which must find
// nothing. Register one from any test file:
//
//	var _ = register(heroIn(oracles.Grows, today).catches("roundtrip/grows", "", after(target.OpSave, func(_ *hero, r *target.Result) {
//		r.Saved = file(string(r.Saved.Data()) + strings.Repeat(" ", 1000))
//	})))
//
// There hero is a small correct game and today a case of it; world and vault are the games for play and Apply. The functions
// before, after and instead put a mistake into one step. Lastly, run go generate ./internal/dev/rulespage
// ./internal/command/jsonschema.
package oracles
