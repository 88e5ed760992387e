package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/command/bisect"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// testCommit judges a commit by its own history, since its build writes the version of its own day.
// An error says why it cannot be tested.
func (b *bisection) testCommit(ctx context.Context, commit string) (outcome bisect.Outcome, detail string, err error) {
	copied, err := checkout.Of(ctx, b.repository, commit)
	if err != nil {
		return "", "", err
	}
	then, err := b.openCommit(ctx, commit)
	if err == nil {
		outcome, detail, err = b.test(ctx, then)
		_ = then.Close() // the outcome stands
	}
	if err != nil {
		_ = copied.Discard(ctx) // a long run of them would fill the disk
	}
	return outcome, detail, copied.Explain(err)
}

// openCommit gives a commit with no history the part of today's that ends with the version that it writes.
func (b *bisection) openCommit(ctx context.Context, commit string) (*run, error) {
	cfg, own, err := b.atCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	then, err := b.open(ctx, *cfg)
	if err != nil || own || cfg.Target.Go != "" {
		return then, err
	}
	_, writes := then.loadSamples(ctx)
	if writes < 0 || then.versions[writes] == then.current() {
		return then, nil
	}
	_ = then.Close() // it is opened again
	earlier := *cfg
	earlier.Versions, earlier.Oldest = cfg.Versions[:writes+1], ""
	return b.open(ctx, earlier)
}

// open keeps what that day excused from passing for the absence of the fault.
func (b *bisection) open(ctx context.Context, cfg config.Config) (*run, error) {
	cfg.Waivers, cfg.OldBuilds, cfg.Severity = nil, nil, b.config.Severity
	p, err := openBuilt(ctx, &cfg)
	if err != nil {
		return nil, err
	}
	p.repository = b.repository
	r, err := p.newRun(Options{Seed: b.Seed, Cases: b.Cases, Jobs: b.Jobs})
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return r, nil
}

// loadSamples gives the game a few saves of each version. It returns whether any loads, and the index of the newest version that it writes, or -1.
func (r *run) loadSamples(ctx context.Context) (loads bool, writes int) {
	const storedOfEach = 3
	writes = -1
	for _, v := range r.versions {
		requests := r.storedUpTo(v, storedOfEach)
		if v.Schema != nil {
			if save, err := r.write(ctx, v.Label, v.simplestValue(), true); err == nil {
				requests = append(requests, target.Request{Save: save})
			}
		}
		for _, request := range requests {
			outcome, err := r.game.Target.Run(ctx, request)
			if err != nil || outcome.Status != target.Loaded {
				continue
			}
			loads = true
			if t, doubt := r.identify(outcome.Saved); doubt == "" {
				writes = max(writes, r.indexOf(t.Version))
			}
			break
		}
	}
	return loads, writes
}

// A symptom is how a build shows the finding.
type symptom struct {
	// loadsOthers means that the fault does not keep every save from loading.
	loadsOthers bool
	wording     string
}

// test says whether a build has the finding. An error says why that cannot be told.
func (b *bisection) test(ctx context.Context, r *run) (outcome bisect.Outcome, detail string, err error) {
	if slices.Contains(aboutValues, b.finding.Rule) && r.current().Schema == nil && !r.game.Target.Abilities().State {
		return "", "", errors.New("its history has no schema, so no value is compared")
	}
	replayed, err := r.replay(ctx, b.finding)
	switch {
	case err != nil:
		return "", "", err
	case replayed.Finding != nil:
		return bisect.Fails, "", b.expectSameFault(ctx, r, *replayed.Finding)
	case replayed.Status == "fixed":
		return bisect.Passes, "", b.expectWorkingGame(ctx, r)
	}
	// The save is of a later version, or needs a field or an action that came later. The fault may be older even so.
	if c, can := r.carriedBack(b.finding); can {
		replayed, err = r.replay(ctx, c)
		if err == nil && replayed.Finding != nil {
			return bisect.Fails, "with the save's values in one of version " + c.Version, b.expectSameFault(ctx, r, *replayed.Finding)
		}
	}
	return b.testByGate(ctx, r)
}

// expectSameFault tells the finding from another failure, and above all from a game that does not run at all.
func (b *bisection) expectSameFault(ctx context.Context, r *run, found finding.Finding) error {
	if !isSameRule(string(found.Rule), string(b.finding.Rule)) {
		return fmt.Errorf("it fails in another way: %s", found.Message)
	}
	loads, _ := r.loadSamples(ctx)
	message := strings.ReplaceAll(found.Message, r.config.Dir, "")
	seen := symptom{loadsOthers: loads, wording: particulars.ReplaceAllString(message, "")}
	if b.known == nil {
		b.known = &seen
	}
	if !loads && seen != *b.known {
		return fmt.Errorf("it loads no save at all: %s", found.Message)
	}
	return nil
}

// expectWorkingGame keeps a game that loads nothing from passing, as it would for a save that it has to refuse.
func (b *bisection) expectWorkingGame(ctx context.Context, r *run) error {
	if b.known == nil || !b.known.loadsOthers {
		return nil
	}
	if loads, _ := r.loadSamples(ctx); !loads {
		return errors.New("it loads no save at all")
	}
	return nil
}

// isSameRule allows for what one day's history calls a round trip and a later one's an old save.
func isSameRule(a, b string) bool {
	if slices.Contains(aboutValues, finding.Rule(a)) && slices.Contains(aboutValues, finding.Rule(b)) {
		return true
	}
	return strings.Replace(a, "forward/", "roundtrip/", 1) == strings.Replace(b, "forward/", "roundtrip/", 1)
}

// testByGate looks for the finding with that day's own saves.
func (b *bisection) testByGate(ctx context.Context, r *run) (outcome bisect.Outcome, detail string, err error) {
	const how = "by its own gate, as it cannot be given this case"
	family, _, _ := strings.Cut(string(b.finding.Rule), "/")
	options := r.Options
	options.Only = []string{"roundtrip", "forward", family}
	result, err := r.Check(ctx, options)
	if err != nil {
		return "", "", err
	}
	var doubt error
	for _, f := range slices.Concat(result.Findings, result.Known) {
		isAlike := isSameRule(string(f.Rule), string(b.finding.Rule))
		if isAlike && (f.Path == b.finding.Path || slices.Contains(f.AlsoPaths, b.finding.Path)) {
			return bisect.Fails, how, b.expectSameFault(ctx, r, f)
		}
		// It may be the same fault under an earlier name, or hide it.
		if status := statusAfter(f); (isAlike && f.Severity == finding.Error) || status == "crashes" || status == "refused" {
			doubt = fmt.Errorf("it cannot be given this case, and its own gate finds %s", strings.TrimSpace(string(f.Rule)+" "+f.Path))
		}
	}
	if len(result.Incomplete) > 0 {
		doubt = errors.New(result.Incomplete[0])
	}
	return bisect.Passes, how, doubt
}

// carriedBack returns the case as a save of this history, with as many of its values as the schema allows.
func (r *run) carriedBack(c corpus.Case) (_ corpus.Case, can bool) {
	v := r.version(c.Version)
	if v == nil {
		v = r.current()
	}
	check := strings.TrimSuffix(c.Check, fromValue)
	if v.Schema == nil || !c.Value.Exists() || (check != checkRoundTrip && check != checkForward) {
		return c, false
	}
	c.Version, c.Check, c.Save = v.Label, r.checkFor(v)+fromValue, nil
	c.Value = overlaid(v.Schema, v.simplestValue(), "", c.Value)
	return c, true
}

// overlaid puts a part into a valid save, or else as many of the part's members as keep it valid.
func overlaid(s *schema.Schema, save schema.Value, path string, part schema.Value) schema.Value {
	if whole := save.WithAt(path, part); s.Validate(whole) == nil && len(save.At(path).Members()) == 0 {
		return whole
	}
	for _, m := range save.At(path).Members() {
		if member := part.Get(m.Key); member.Exists() {
			save = overlaid(s, save, schema.Join(path, m.Key), member)
		}
	}
	return save
}
