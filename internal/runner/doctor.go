package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/serve"
	"github.com/compatcheck/compatcheck/reports"
)

// Doctor says what each kind's target can do, and what stands in the way of a check.
func (s *Suite) Doctor(ctx context.Context, options Options) (*reports.Diagnosis, error) {
	all := &reports.Diagnosis{OK: true}
	for _, p := range s.projects {
		r, err := p.newRun(options)
		if err != nil {
			return nil, err
		}
		patient, err := r.examine(ctx)
		if err != nil {
			return nil, inKind(p.config, err)
		}
		all.OK, all.Targets = all.OK && len(patient.Problems) == 0, append(all.Targets, patient)
	}
	return all, nil
}

func (r *run) examine(ctx context.Context) (patient reports.TargetStatus, err error) {
	if r.game.Target == nil {
		return patient, errors.New("there is no target; add one to the configuration, or have `compatcheck init --adapter NAME` write an adapter")
	}
	patient = reports.TargetStatus{Kind: r.config.Kind, Target: r.targetInWords(), Abilities: r.abilities(), Notes: r.doubts(ctx)}
	if _, err := r.sourceOf(r.current()); err != nil {
		return patient, err
	}
	samples, err := r.samplesToExamine(ctx)
	if err != nil {
		return patient, err
	}
	first, problem, err := r.resaveAll(ctx, samples)
	if len(samples) == 0 {
		problem = fmt.Sprintf("There is no save to try: give version %s a schema, or put a save in %s.", r.current().Label, r.inHistory(r.current().Label+"/saves"))
	}
	if err != nil || problem != "" {
		patient.Problems = []string{problem}
		if len(samples) > 0 && !r.config.Target.RealHome {
			patient.Notes = append(patient.Notes, "The game runs with an empty home folder of its own. If it needs a file in yours, set target.home to real.")
		}
		return patient, err
	}
	// A clock that counts seconds has to tick.
	time.Sleep(1100 * time.Millisecond)
	second, problem, err := r.resaveAll(ctx, samples)
	if err != nil || problem != "" {
		patient.Problems = append(patient.Problems, "The same save worked in one process and not in the next. "+problem)
		return patient, err
	}
	patient.Saves = len(samples)
	if r.current().Schema == nil || !first[0].Exists() {
		patient.Notes = append(patient.Notes, "Volatile fields and unordered lists were not looked for: that needs a schema and a format that can be read.")
		return patient, nil
	}
	patient.Proposals = r.proposals(samples, first, second)
	return patient, nil
}

func (r *run) targetInWords() string {
	switch target := r.config.Target; {
	case r.goGame != nil:
		return "go " + target.Go
	case target.Serve != nil:
		_, transport := r.game.Target.(*serve.Target).Offers()
		return fmt.Sprintf("serve %s, over %s", strings.Join(target.Serve, " "), transport)
	default:
		return "resave " + strings.Join(target.Resave, " ")
	}
}

func (r *run) abilities() []reports.Ability {
	a := r.game.Target.Abilities()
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

// doubts are about settings that fail in silence.
func (r *run) doubts(ctx context.Context) (notes []string) {
	if served, is := r.game.Target.(*serve.Target); is {
		offered, _ := served.Offers()
		for _, verb := range offered {
			if !slices.Contains(serve.Verbs(), verb) {
				notes = append(notes, fmt.Sprintf("The adapter offers %q, which this compatcheck does not know%s", verb, cmp.Or(suggest.Hint(verb, serve.Verbs()), ".")))
			} else if op := target.Op(verb); verb != "resave" && verb != "write" && op != target.OpLoad && op != target.OpSave && op != target.OpStart && !served.Abilities().Can(op) {
				notes = append(notes, fmt.Sprintf("The adapter offers %q, which is used only with start, load and save.", verb))
			}
		}
	}
	if r.goGame != nil {
		notes = append(notes, r.goGame.Describe().Notes...)
	}
	for _, environment := range r.config.Target.Environments {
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
