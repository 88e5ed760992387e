// Package conformance tests an adapter, through the echo game that `compatcheck conform --help` describes.
package conformance

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/serve"
	"github.com/compatcheck/compatcheck/reports"
)

// A check is one promise of the protocol. It is made if the game offers all of its verbs.
type check struct {
	name  string
	verbs string
	run   func(*echo)
}

// Run starts the echo game with a command in dir, and makes every check that its hello allows.
func Run(ctx context.Context, command []string, dir string) (*reports.Conformance, error) {
	game, err := serve.Open(ctx, serve.Options{Command: command, Dir: dir, Timeout: time.Minute})
	if err != nil {
		return nil, err
	}
	defer func() { _ = game.Close() }() // it cannot fail
	offered, transport := game.Offers()
	result := &reports.Conformance{OK: true, Transport: transport}
	for _, c := range checks {
		made := reports.ConformanceCheck{Name: c.name, Lacks: lacking(c.verbs, offered), Problems: []string{}}
		if len(made.Lacks) == 0 {
			e := &echo{ctx: ctx, game: game}
			c.run(e)
			made.Problems = append(made.Problems, e.problems...)
		}
		result.OK = result.OK && len(made.Problems) == 0
		result.Checks = append(result.Checks, made)
	}
	return result, ctx.Err()
}

func lacking(verbs string, offered []string) []string {
	return slices.DeleteFunc(strings.Fields(verbs), func(verb string) bool { return slices.Contains(offered, verb) })
}

// An echo is the game during one check.
type echo struct {
	ctx      context.Context //nolint:containedctx // it lasts for one check
	game     *serve.Target
	problems []string
}

func (e *echo) failf(format string, args ...any) {
	if problem := fmt.Sprintf(format, args...); !slices.Contains(e.problems, problem) {
		e.problems = append(e.problems, problem)
	}
}

func (e *echo) expect(what string, want, got any) {
	if !reflect.DeepEqual(want, got) {
		e.failf("%s: expected %s, got %s", what, brief(want), brief(got))
	}
}

func brief(value any) string {
	if save, isSave := value.(formats.Save); isSave && !save.IsFolder() {
		return fmt.Sprintf("%d bytes, %.40q", save.Size(), save.Data())
	}
	if text, isText := value.(string); isText {
		return fmt.Sprintf("%.200q", text)
	}
	return fmt.Sprintf("%.200s", fmt.Sprintf("%+v", value))
}

func (e *echo) run(request target.Request) target.Outcome {
	outcome, err := e.game.Run(e.ctx, request)
	if err != nil {
		e.failf("%v", err)
	}
	return outcome
}

func (e *echo) resave(text string) target.Outcome { return e.run(target.Request{Save: file(text)}) }

type step = target.Step

// last returns the result of a script's last step.
func (e *echo) last(steps ...step) target.Result {
	outcome := e.run(target.Request{Script: steps})
	if len(outcome.Results) < len(steps) {
		e.failf("%s %s: %s", steps[len(outcome.Results)].Op, outcome.Status, outcome.Reason)
		return target.Result{}
	}
	return outcome.Results[len(steps)-1]
}

func file(text string) formats.Save { return formats.SingleFile([]byte(text)) }
