// Package doctor says what a target can do, and what stands in the way of a check.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

// Run examines each kind's target.
func Run(ctx context.Context, kinds project.Kinds, options run.Options) (*reports.Diagnosis, error) {
	all := &reports.Diagnosis{OK: true}
	for _, p := range kinds {
		r, err := testcase.NewRunner(p, options)
		if err != nil {
			return nil, err
		}
		if p.Game.Target == nil {
			return nil, p.Config.InKind(errors.New("there is no target; add one to the configuration, or have `compatcheck init --adapter NAME` write an adapter"))
		}
		status := reports.TargetStatus{Kind: p.Config.Kind, Target: inWords(p), Abilities: abilities(r.Abilities()), Notes: doubts(ctx, p)}
		if err := trySaves(ctx, r, &status); err != nil {
			return nil, p.Config.InKind(err)
		}
		all.OK = all.OK && len(status.Problems) == 0
		all.Targets = append(all.Targets, status)
	}
	return all, nil
}

func inWords(p *project.Project) string {
	if connection, is := p.Game.Target.(target.Connection); is {
		return fmt.Sprintf("%s, over %s", p.Config.Target, connection.Transport())
	}
	return p.Config.Target.String()
}

// doubts are about settings that fail in silence.
func doubts(ctx context.Context, p *project.Project) (notes []string) {
	if connection, is := p.Game.Target.(target.Connection); is {
		notes = connection.Doubts()
	}
	if p.Describer != nil {
		notes = append(notes, p.Describer.Describe().Notes...)
	}
	for _, environment := range p.Config.Target.Environments {
		for _, variable := range environment.Variables {
			if doubt := doubtAbout(ctx, variable); doubt != "" {
				notes = append(notes, fmt.Sprintf("In the environment %s, %s", environment.Name, doubt))
			}
		}
	}
	return notes
}

func doubtAbout(ctx context.Context, variable string) string {
	name, value, _ := strings.Cut(variable, "=")
	if _, err := time.LoadLocation(value); name == "TZ" && strings.Contains(value, "/") && err != nil {
		return fmt.Sprintf("this machine knows no time zone %s.", value)
	}
	if name != "LANG" && !strings.HasPrefix(name, "LC_") {
		return ""
	}
	plain := strings.NewReplacer("-", "").Replace
	installed, err := exec.CommandContext(ctx, "locale", "-a").Output()
	if err != nil || slices.Contains(strings.Fields(plain(strings.ToLower(string(installed)))), plain(strings.ToLower(value))) {
		return ""
	}
	return fmt.Sprintf("the locale %s is not installed. Mono and .NET bring their own, but C, C++ and Python would ignore it.", value)
}

func abilities(a target.Abilities) []reports.Ability {
	return []reports.Ability{
		{Name: "resave", Has: true, Gives: "roundtrip, forward, counts, hostile"},
		{Name: "long-lived", Has: a.LongLived, Gives: "more cases, and state that leaks from one load to the next"},
		{Name: "state in and out", Has: a.State, Gives: "a writer and a reader that are wrong together"},
		{Name: "canary", Has: len(a.Canary) > 0, Gives: "type smuggling"},
		{Name: "start, load, save", Has: a.Can(target.OpStart), Gives: "new slots at their initial state, and refusals that change nothing"},
		{Name: "actions", Has: a.Can(target.OpAct), Gives: "play before each check of a running game"},
		{Name: "incremental save", Has: a.Can(target.OpSaveChanges), Gives: "incremental"},
		{Name: "objects", Has: a.Objects, Gives: "world"},
		{Name: "load-phase trace", Has: a.Events, Gives: "load order, hooks, modes of change detection"},
		{Name: "capture and apply", Has: a.Can(target.OpCapture, target.OpApply), Gives: "apply"},
		{Name: "prescan", Has: a.Can(target.OpPrescan), Gives: "a prescan that agrees with a load"},
		{Name: "validator", Has: a.Can(target.OpValidator), Gives: "what the validator sees, and that its answer counts"},
		{Name: "mods", Has: a.Can(target.OpDisableMod), Gives: "saves with a mod gone"},
		{Name: "background save", Has: a.Can(target.OpBeginSave), Gives: "saves that mix two moments"},
	}
}
