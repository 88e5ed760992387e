package oracles_test

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A game is a correct game in memory. Its zero value is ready for [target.OpStart].
type game interface {
	do(target.Step) target.Result
}

// A mistake takes the place of what a game does for one op.
type mistake[G game] struct {
	op target.Op
	do func(G, target.Step) target.Result
}

func instead[G game](op target.Op, do func(G, target.Step) target.Result) mistake[G] {
	return mistake[G]{op, do}
}

// before changes the game or the step, and then lets the game go on correctly.
func before[G game](op target.Op, change func(G, *target.Step)) mistake[G] {
	return instead(op, func(g G, s target.Step) target.Result {
		change(g, &s)
		return g.do(s)
	})
}

// after changes the game or the result, once the game has done a step correctly.
func after[G game](op target.Op, change func(G, *target.Result)) mistake[G] {
	return instead(op, func(g G, s target.Step) target.Result {
		r := g.do(s)
		change(g, &r)
		return r
	})
}

// A game crashes or hangs by panicking with one of these.
var (
	crash       = target.Outcome{Status: target.Crashed, Reason: "NullReferenceException"}
	hang        = target.Outcome{Status: target.Hung, Reason: "no answer in time"}
	outOfMemory = target.Outcome{Status: target.Crashed, Reason: "out of memory", Exhausted: true}
)

func ends[G game](op target.Op, how target.Outcome) mistake[G] {
	return instead(op, func(G, target.Step) target.Result { panic(how) })
}

func refuses[G game](op target.Op) mistake[G] {
	return instead(op, func(G, target.Step) target.Result { return refusal })
}

// ignores has the game do nothing, and say that all went well.
func ignores[G game](op target.Op) mistake[G] {
	return instead(op, func(G, target.Step) target.Result { return target.Result{} })
}

// silences has the game leave one phase out of an op.
func silences[G game](op target.Op, phase target.Phase) mistake[G] {
	return after(op, func(_ G, r *target.Result) {
		r.Events = slices.DeleteFunc(r.Events, func(e target.Event) bool { return e.Phase == phase })
	})
}

var refusal = target.Result{Refused: true, Reason: "no"}

func events(subject string, phases ...target.Phase) []target.Event {
	var all []target.Event
	for _, phase := range phases {
		all = append(all, target.Event{Phase: phase, Subject: subject})
	}
	return all
}

func act(name string, amount int) oracles.Move {
	return oracles.Move{Op: target.OpAct, Name: name, Amount: amount}
}

// A fake is a target in this process.
type fake struct {
	abilities target.Abilities
	run       func(target.Request) target.Outcome
}

func (f fake) Abilities() target.Abilities { return f.abilities }
func (f fake) Close() error                { return nil }

func (f fake) Run(_ context.Context, request target.Request) (target.Outcome, error) {
	return f.run(request), nil
}

// scripted returns a target that serves each request with a new game, which makes the mistakes.
func scripted[G game](newGame func() G, abilities target.Abilities, mistakes []mistake[G]) fake {
	abilities.LongLived = true
	abilities.Ops = slices.Concat(abilities.Ops, []target.Op{target.OpStart, target.OpLoad, target.OpSave, target.OpLook, target.OpAct})
	return fake{abilities, func(request target.Request) target.Outcome {
		g := newGame()
		do := func(s target.Step) target.Result {
			for _, m := range mistakes {
				if m.op == s.Op {
					return m.do(g, s)
				}
			}
			return g.do(s)
		}
		do(target.Step{Op: target.OpStart})
		if request.Script != nil {
			return play(do, request.Script)
		}
		return resave(do, request)
	}}
}

func play(do func(target.Step) target.Result, script []target.Step) (outcome target.Outcome) {
	var results []target.Result
	defer func() {
		switch ending := recover().(type) {
		case nil:
		case target.Outcome:
			outcome = ending
		default:
			panic(ending)
		}
		outcome.Results = results
	}()
	for _, s := range script {
		if s.From > 0 {
			s.Save, s.Text = results[s.From-1].Saved, results[s.From-1].Text
		}
		results = append(results, do(s))
	}
	return target.Outcome{Status: target.Loaded}
}

// resave loads a request's save, looks at the game, and saves it.
func resave(do func(target.Step) target.Result, request target.Request) target.Outcome {
	if request.Before != nil {
		do(target.Step{Op: target.OpLoad, Save: request.Before})
	}
	outcome := play(do, []target.Step{{Op: target.OpLoad, Save: request.Save}, {Op: target.OpLook}, {Op: target.OpSave}})
	if outcome.Status != target.Loaded {
		return outcome
	}
	load, save := outcome.Results[0], outcome.Results[2]
	if load.Refused || save.Refused {
		return target.Outcome{Status: target.Refused, Reason: refusal.Reason, Saving: !load.Refused, Canaries: load.Canaries}
	}
	return target.Outcome{Status: target.Loaded, Saved: save.Saved, Canaries: load.Canaries}
}

// described returns a target with JSON saves as the oracles take it. With no schemas, it has only a version 1.
func described(t target.Target, schemas ...string) *oracles.Game {
	history := historyOf(schemas...)
	if history == nil {
		history = schema.History{{Label: "1"}}
	}
	format := must(formats.Parse("json"))
	return &oracles.Game{
		Target: t, Current: history[len(history)-1], Upgrader: must(history.Upgrader()),
		Describe: func(label string) (*schema.Schema, formats.Format) {
			return history[must(strconv.Atoi(label))-1].Schema, format
		},
	}
}

// A scenario is an oracle and a case that a correct game passes.
type scenario[G game] struct {
	build  func(...mistake[G]) *oracles.Game
	oracle oracles.Oracle
	oracles.Case
}

// catches returns the pair that plays the scenario with the mistakes, and without them.
func (s scenario[G]) catches(rule finding.Rule, path string, mistakes ...mistake[G]) pair {
	return pair{rule, path, s.check(mistakes...), s.check()}
}

func (s scenario[G]) check(mistakes ...mistake[G]) check {
	return judged(s.oracle, s.build(mistakes...), s.Case)
}

// depthOf returns how deep the brackets of some JSON go.
func depthOf(text []byte) (deepest int) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth := 0; ; deepest = max(deepest, depth) {
		token, err := decoder.Token()
		if err != nil {
			return deepest
		}
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
	}
}
