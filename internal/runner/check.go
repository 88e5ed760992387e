package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/internal/base/headroom"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// Families are the first parts of the rules' names.
var Families = []string{"schema", "roundtrip", "forward", "counts", "hostile", "apply", "incremental", "world"}

// Options adjust a run. The zero value is the default gate, with seed 0.
type Options struct {
	Seed  int64
	Cases int // for each version
	Jobs  int
	Only  []string
	// Against is a git ref at which the released versions must have been as they are.
	// For a scan with no project, it is the path of a save or a project that stands for today's build.
	Against string
	// Engine is the release of the engine that loads, where its rules differ between releases.
	Engine string
	// Saves is the most saves that a freeze keeps; 0 means 16.
	Saves int
	// UpdateBaseline records the errors that a check finds as known.
	UpdateBaseline bool
	// ForReport adds to a result what only a report shows: changes, measurements and the text of small saves.
	ForReport bool
	// ReplayCommand returns the command that replays a finding. If it is nil, no finding is stored.
	ReplayCommand func(id string) string
	Progress      func(string)
}

func (o *Options) check() error {
	for _, family := range o.Only {
		if !slices.Contains(Families, family) {
			return fmt.Errorf("--only: there is no family %q%s", family, suggest.Hint(family, Families))
		}
	}
	if o.Cases < 0 || o.Jobs < 0 {
		return errors.New("--cases and --jobs cannot be negative")
	}
	if o.Saves < 0 {
		return errors.New("--saves cannot be negative")
	}
	if o.Jobs == 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	return nil
}

// A run is one pass over a project.
type run struct {
	*Project
	Options
	tallies map[*version]*tally
	sources map[*version]*source
	static  []finding.Finding
	leads   []*lead
	skipped []reports.Skip
	skipSet map[reports.Skip]bool
	builds  []reports.Build
	// incomplete holds the reasons that the run did not do all that it was asked to.
	incomplete []string
	isCutShort bool
	// cutOff holds the searches that gave up early. That is in order only if the gate fails anyway.
	cutOff []string
	// excuses is nil for a run that reads no baseline.
	excuses *sieve
	// given holds a hash of each ordinary save that the game has been given.
	given    map[uint64]bool
	misfiled []trial
	echo     echo
	hostile  []reports.HostileCoverage
	// smallOnly means that the game is too slow for large saves.
	smallOnly bool
	// failsWhenLarge is a failure that only a large save shows. Finding it again would be slow, and tell nothing new.
	failsWhenLarge *lead
	// slowest is the longest that a small case took to pass, in nanoseconds.
	slowest atomic.Int64
}

func (p *Project) newRun(options Options) (*run, error) {
	r := &run{Project: p, Options: options, tallies: map[*version]*tally{}, sources: map[*version]*source{}, skipSet: map[reports.Skip]bool{}, given: map[uint64]bool{}}
	for _, v := range p.versions {
		r.tallies[v] = &tally{byFamily: map[finding.Family]int{}}
	}
	return r, r.check()
}

func (r *run) wants(family string) bool {
	// The ordinary cases run even so, as they say what a version's saves come to.
	if (family == "hostile" || family == "counts") && r.config.Severity.Silences(finding.Family(family)) {
		return false
	}
	return len(r.Only) == 0 || slices.Contains(r.Only, family)
}

func (r *run) skip(check, version, format string, args ...any) {
	if skip := (reports.Skip{Kind: r.config.Kind, Check: check, Version: version, Reason: fmt.Sprintf(format, args...)}); !r.skipSet[skip] {
		r.skipped, r.skipSet[skip] = append(r.skipped, skip), true
	}
}

// leftUndone records work that was asked for and not done, which keeps the run from passing.
func (r *run) leftUndone(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(r.incomplete, reason) {
		r.incomplete = append(r.incomplete, reason)
	}
}

// stoppedEarly lists a search that gave up on a failure.
func (r *run) stoppedEarly(check, version, format string, args ...any) {
	r.skip(check, version, format, args...)
	r.cutOff = append(r.cutOff, fmt.Sprintf(format, args...))
}

// Check runs the gate. If that cannot be finished, as when the context ends, the result has the findings so far.
func (p *Project) Check(ctx context.Context, options Options) (*reports.Result, error) {
	r, err := p.newRun(options)
	if err != nil {
		return nil, err
	}
	defer headroom.Keep()()
	result, err := r.checkAll(ctx, r.checkSomethingRan)
	if err == nil && options.ForReport {
		r.addMeasurements(result)
		p.annotate(result, options)
	}
	return result, err
}

// checkAll runs every check that is wanted, and then any further steps.
func (r *run) checkAll(ctx context.Context, further ...func(context.Context) error) (*reports.Result, error) {
	if _, err := r.newSieve(); err != nil {
		return nil, err
	}
	steps := slices.Concat([]func(context.Context) error{r.checkStatic, r.checkSaves, r.confirmLeads}, further)
	if r.UpdateBaseline {
		steps = append(steps, r.markUnsteady)
	}
	for _, step := range steps {
		err := r.converted.or(step(ctx))
		if err != nil && ctx.Err() == nil && !r.hasFoundErrors() {
			return nil, err
		}
		if err != nil {
			r.cutShort(ctx, err)
			break
		}
	}
	r.condemnUselessFormulas()
	return r.result(ctx), nil
}

func (r *run) hasFoundErrors() bool {
	return hasError(r.static) || slices.ContainsFunc(r.leads, func(l *lead) bool { return !r.excuses.acceptsLead(l) })
}

// cutShort notes why the run ends before its work does.
func (r *run) cutShort(ctx context.Context, cause error) {
	r.isCutShort = true
	if ctx.Err() != nil {
		r.leftUndone("the run was interrupted")
	} else {
		r.leftUndone("the run could not go on: %v", cause)
	}
}

func (r *run) checkSaves(ctx context.Context) error {
	r.noteWhatCannotRun()
	if r.game.Target == nil {
		return nil
	}
	stored := r.storedFindings()
	// The current version goes first: what it loses, every older one loses too.
	for _, v := range slices.Backward(r.versions) {
		if err := r.checkVersion(ctx, v, stored[v.Label]); err != nil {
			return err
		}
		r.tallies[v].finished = true
	}
	if err := r.checkMisfiled(ctx); err != nil {
		return err
	}
	for _, v := range r.versions {
		r.noteUncompared(v)
	}
	return r.checkOtherFamilies(ctx)
}

// checkOtherFamilies comes after the valid saves, whose faults would otherwise be found again in each family.
func (r *run) checkOtherFamilies(ctx context.Context) error {
	if err := r.checkOldBuilds(ctx); err != nil {
		return err
	}
	for _, step := range []struct {
		family string
		check  func(context.Context) error
	}{
		{"counts", r.checkCounts}, {"hostile", r.checkHostile}, {"roundtrip", r.checkSlotWrites}, {"roundtrip", r.checkEnvironments},
		{"world", r.checkWorld}, {"incremental", r.checkIncremental}, {"apply", r.checkApply},
	} {
		if !r.wants(step.family) {
			continue
		}
		if err := step.check(ctx); err != nil {
			return err
		}
	}
	return nil
}

var ruleConversionFailed = finding.SchemaConversionFailed

// condemnUselessFormulas makes an error of a formula that works for no save, since its field is then never tested.
func (r *run) condemnUselessFormulas() {
	r.leads = slices.DeleteFunc(r.leads, func(l *lead) bool {
		tally := r.tallies[r.version(l.Version)]
		if l.Rule != ruleConversionFailed || tally.generated == 0 || tally.unconverted < tally.generated {
			return false
		}
		l.Severity, l.Message = finding.Error, strings.Replace(l.Message, "Some version", "Version", 1)
		r.static = append(r.static, l.Finding)
		return true
	})
}

// checkSomethingRan keeps a gate from passing with a target that was never given a save.
func (r *run) checkSomethingRan(context.Context) error {
	if r.game.Target == nil || !slices.ContainsFunc(Families, func(family string) bool { return family != "schema" && r.wants(family) }) {
		return nil
	}
	for _, tally := range r.tallies {
		if tally.judged > 0 || (len(r.Only) > 0 && len(tally.byFamily) > 0) {
			return nil
		}
	}
	if len(r.Only) > 0 {
		r.leftUndone("no save was tested, as none of the checks in --only %s has one for this game", strings.Join(r.Only, ","))
		return nil
	}
	if len(r.incomplete) > 0 {
		return nil // which says why
	}
	return errors.New("there is no save to give the game: put some in a version's saves folder, or give a schema and a format that can be written")
}

func (r *run) noteWhatCannotRun() {
	if r.game.Target == nil {
		r.skip("roundtrip, forward", "", "there is no target; add one to the configuration to test the game's own loader")
	}
	for _, v := range r.versions {
		for _, file := range v.Ignored {
			r.skip("stored save", v.Label, "%s is not taken for a save", r.inHistory(file))
		}
	}
	if r.goGame == nil {
		return
	}
	for _, note := range r.goGame.Describe().Notes {
		r.skip("Go types", "", "%s", note)
	}
	if !r.current().Frozen {
		r.skip("schema/unbumped", r.current().Label, "it is not frozen; run `compatcheck freeze` before it ships")
	}
}
