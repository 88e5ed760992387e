package oracles

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

var forwardLogged = finding.Declare(finding.Description{
	Name: "forward/logged", Severity: Warning,
	Meaning: "An old save loads, and makes the game print a kind of error line that today's save of the same game does not.",
	Example: "The loader prints `WARNING: unknown record type`, and goes on without the record.",
	Fix:     "Handle what the line is about. To make such a line fail the gate, list it in `target.faults`.",
})

var errorLine = regexp.MustCompile(`(?i)error|warn|exception|fail|fatal|invalid|illegal|missing|unknown|unrecogni[sz]ed|unexpected|unsupported|corrupt|not found|no such|cannot|can't|could not|couldn't|unable|skipp|ignor|discard|dropp`)

var noneOf = regexp.MustCompile(`(?i)\b(0|no|without) \w+|\b\w+ ?[:=] ?0\b`)

// Logged checks that an old save makes the game print no error that it does not print for its own save of the same game.
func Logged(ctx context.Context, g *Game, c Case) (Verdict, error) {
	const longest = 200
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, err
	}
	lines, resaved, err := g.errorLines(ctx, c, save)
	if len(lines) == 0 || err != nil {
		return Verdict{}, err
	}
	usual, _, err := g.errorLines(ctx, c, resaved)
	if err != nil {
		return Verdict{}, err
	}
	again, _, err := g.errorLines(ctx, c, save) // a line may come from another thread, or only once
	i := slices.IndexFunc(lines, func(line string) bool { return hasKindOf(again, line) && !hasKindOf(usual, line) })
	if i < 0 || err != nil {
		return Verdict{}, err
	}
	line := termtext.Cut(lines[i], longest)
	return Verdict{Save: save}.with(Failure{CauseName: finding.WithoutParticulars(line), Finding: Finding{
		Rule: forwardLogged, Severity: Warning, Version: c.Version,
		Message: fmt.Sprintf("A version %s save makes the game print an error that today's saves do not: %s", c.Version, line),
		Fix:     "handle what the line is about; to make such a line fail the gate, list it in `target.faults`",
	}}), nil
}

// errorLines returns nothing for a save that does not load.
func (g *Game) errorLines(ctx context.Context, c Case, save formats.Save) (lines []string, resaved formats.Save, err error) {
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Log: true, Fresh: c.Fresh})
	for line := range strings.Lines(outcome.Output) {
		if outcome.Status == target.Loaded && errorLine.MatchString(noneOf.ReplaceAllString(line, "")) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines, outcome.Saved, err
}

func hasKindOf(lines []string, line string) bool {
	kind := finding.WithoutParticulars(line)
	return slices.ContainsFunc(lines, func(other string) bool { return finding.WithoutParticulars(other) == kind })
}
