package freeze

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// SetAside takes each kind's last version out of a configuration if the history has nothing of it yet, and returns those labels by kind.
func SetAside(cfg *config.Config) map[string]string {
	next := map[string]string{}
	for _, kind := range cfg.Kinds() {
		last := len(kind.Versions) - 1
		if last < 1 || kind.Target.DescribesItself() {
			continue
		}
		store := corpus.Open(kind.History)
		v, err := store.Version(kind.Versions[last])
		before, errBefore := store.Version(kind.Versions[last-1])
		if err == nil && errBefore == nil && v.Schema == nil && len(v.Saves) == 0 && (before.Schema == nil || before.Schema.Inferred) {
			next[kind.Kind], kind.Versions = v.Label, kind.Versions[:last]
		}
	}
	return next
}

// freezeNext starts a version from what today's game makes of the last one's saves: the one that is listed, or else
// the one that the game now stamps them with. It returns nil if there is no such version.
func freezeNext(ctx context.Context, r *testcase.Runner, listed string) (*Frozen, error) {
	p, last := r.Project, r.Versions.Current()
	if listed == "" && (!r.IsLearned(last.Label) || p.Describer != nil) {
		return nil, nil
	}
	saves, err := resaved(ctx, r, last)
	if err != nil {
		return nil, err
	}
	name := listed
	if name == "" && len(saves) > 0 {
		name = newStamp(p, saves[0])
	}
	switch {
	case name == "":
		return nil, nil
	case len(saves) == 0:
		return nil, fmt.Errorf("version %s has no saves, and the game made none of version %s's; put some in %s", name, last.Label, p.InHistory(name+"/saves"))
	}
	if err := label.Check(name); err != nil {
		return nil, fmt.Errorf("the game has a new stamp, and %w; add a label for it to `versions`", err)
	}
	if saves, err = withPlayed(ctx, r, saves); err != nil {
		return nil, err
	}
	snapshot := corpus.Snapshot{Label: name, Format: last.SaveFormat.Name(), Extension: last.SaveFormat.Extension(), Saves: saves}
	if err := describe(p, &snapshot); err != nil {
		return nil, err
	}
	if listed == "" {
		if err := p.Config.AddVersion(name); err != nil {
			return nil, err
		}
	}
	frozen := &Frozen{ResultFormat: 1, OK: true, Kind: p.Config.Kind, Version: name, Status: newlyFrozen, Folder: p.InHistory(name), Saves: len(saves), IsNew: true}
	if err := p.Store.Freeze(snapshot); err != nil {
		return nil, err
	}
	frozen.Content, err = freezeContent(p, name)
	return frozen, err
}

// resaved returns each different save that today's game writes for a version's stored ones.
func resaved(ctx context.Context, r *testcase.Runner, v *project.Version) (saves []corpus.FrozenSave, err error) {
	for _, c := range r.StoredCases(v) {
		if r.Game.Target == nil || len(saves) == cmp.Or(r.Saves, mostSaves) {
			break
		}
		outcome, err := r.Game.Target.Run(ctx, target.Request{Save: c.Save})
		if err != nil {
			return nil, err
		}
		isRepeat := slices.ContainsFunc(saves, func(other corpus.FrozenSave) bool { return other.Save.Equal(outcome.Saved) })
		if outcome.Status == target.Loaded && !isRepeat {
			saves = append(saves, corpus.FrozenSave{Save: outcome.Saved})
		}
	}
	return saves, nil
}

// withPlayed adds the saves that play reaches, if they load.
func withPlayed(ctx context.Context, r *testcase.Runner, saves []corpus.FrozenSave) ([]corpus.FrozenSave, error) {
	states, err := reachedByPlay(ctx, r)
	if err != nil {
		return nil, err
	}
	most := mostPlayed
	if r.Saves > 0 {
		most = r.Saves - len(saves)
	}
	err = mostVaried(nil, states, most, func(at reached) (bool, error) {
		outcome, err := r.Game.Target.Run(ctx, target.Request{Save: at.save})
		isRepeat := slices.ContainsFunc(saves, func(other corpus.FrozenSave) bool { return other.Save.Equal(at.save) })
		if outcome.Status != target.Loaded || isRepeat {
			return false, err
		}
		saves = append(saves, corpus.FrozenSave{Save: at.save, Played: true})
		return true, nil
	})
	return saves, err
}

// newStamp returns the stamp of a save that no version of the history has, or "".
func newStamp(p *project.Project, frozen corpus.FrozenSave) string {
	last := p.Versions.Current()
	_, value, err := last.DecodeAs(last.Schema, frozen.Save)
	stamps := value.Find(p.Config.Stamp)
	if err != nil || p.Config.Stamp == "" || len(stamps) == 0 || last.Schema == nil || !p.HasOtherStamp(last, value) {
		return ""
	}
	lastLabel, _ := schema.Number(last.Label)
	name := infer.StampLabel(value.At(stamps[0]), []schema.Value{lastLabel})
	if p.Versions.Find(name) == nil && p.Identify(frozen.Save).Version == nil {
		return name
	}
	return ""
}

// describe infers a snapshot's schema and values from its saves, as init would.
func describe(p *project.Project, snapshot *corpus.Snapshot) error {
	last := p.Versions.Current()
	if last.IsOpaque() {
		return nil
	}
	dir, err := process.TempDir()
	if err != nil {
		return err
	}
	defer process.Discard(dir)
	for i, frozen := range snapshot.Saves {
		for _, file := range frozen.Save.Files() {
			name := filepath.Join(dir, "save"+strconv.Itoa(i), filepath.FromSlash(file.Name))
			if !frozen.Save.IsFolder() {
				name = filepath.Join(dir, "save"+strconv.Itoa(i)+snapshot.Extension)
			}
			if err := textfile.Write(name, file.Data); err != nil {
				return err
			}
		}
	}
	var inferred *schema.Schema
	if inferred, snapshot.Schema, err = adopt.Describe(dir, snapshot.Saves[0].Save.IsFolder(), last.SaveFormat, p.Config.Stamp, last.Schema); err != nil {
		return fmt.Errorf("the game's new saves cannot be described: %w", err)
	}
	for i, frozen := range snapshot.Saves {
		if _, snapshot.Saves[i].Expected, err = last.DecodeAs(inferred, frozen.Save); err != nil {
			return fmt.Errorf("the game writes a save that cannot be read: %w", err)
		}
	}
	return nil
}
