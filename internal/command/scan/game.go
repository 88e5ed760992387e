package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/static"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// scanFile gives one save to the game, in a fresh process.
func scanFile(ctx context.Context, r *testcase.Runner, path string) row {
	p := r.Project
	came := row{Scanned: reports.Scanned{Kind: p.Config.Kind, Status: finding.StatusUntested}}
	save, err := read(p, path)
	if err != nil {
		return came.failed(err)
	}
	identity := p.Identify(save)
	c := testcase.Identified(p, save, identity)
	c.File, c.Fresh = filepath.ToSlash(path), true
	if identity.Version != nil {
		came.Version = c.Version
	}
	came.setUnread(unreadIn(save, identity, p.Config.Reading))
	if p.Game.Target == nil {
		came.Detail = cmp.Or(identity.Doubt, "there is no target")
		return came
	}
	result, err := r.RunStored(ctx, c)
	switch {
	case err != nil:
		return came.failed(err)
	case !result.Applied:
		return came.failed(errors.New("the game could not be given it"))
	case result.Verdict.Compared:
		came.Compared = reports.ComparedValues
	}
	came.Status, came.Detail = finding.StatusLoads, identity.Doubt
	ofGame := slices.DeleteFunc(slices.Clone(result.Verdict.Failures), func(f oracles.Failure) bool { return f.Family() == finding.Schema })
	for _, f := range append(ofGame, strandedIn(r, c)...) {
		f.Input, f.InputSize = p.Relative(path), save.Size()
		came.add(p, f, c.File, identity.Doubt)
	}
	switch {
	case c.Check == testcase.Retired:
		came.Status = finding.StatusUnsupported
	case came.Status == finding.StatusLoads && result.Verdict.Resaved == nil && !result.Verdict.State.Exists():
		return came.failed(errors.New("the game does not load it, and the history cannot say whether it should"))
	}
	return came
}

// add takes in a failure of the row's file. Doubt says why that is of no known version, if it is not.
func (r *row) add(p *project.Project, f oracles.Failure, file, doubt string) {
	status := f.Status()
	if f.Family() == finding.Schema {
		status = finding.StatusLosesData
	}
	if r.Status.Worse(status) != r.Status && doubt == "" {
		r.Detail = string(f.Rule) + " " + f.Path
	}
	r.Status = r.Status.Worse(status)
	if doubt != "" && f.Fatal {
		f.Version, f.Fix = "", "restore the file from a backup, or add its version to the history"
		f.Message = fmt.Sprintf("The game does not load %s (%s), and %s.", file, status, doubt)
	}
	if !accept.WaiversOf(p.Config).Cover(f.Finding) {
		r.findings = append(r.findings, p.Finish(f.Finding))
	}
}

func read(p *project.Project, path string) (formats.Save, error) {
	save, err := project.ReadSave(path, p.Config.Reading)
	if errors.Is(err, limit.ErrExceeded) && p.Game.Target != nil {
		save, err = readUnparsed(path, err)
	}
	if err != nil && !project.IsFolder(path) {
		err = cmp.Or(errors.Unwrap(err), err) // the row names the file
	}
	return save, err
}

// readUnparsed reads a file that is past the limit on size, for the game alone.
func readUnparsed(path string, tooLarge error) (formats.Save, error) {
	const largest = 1 << 30 // no target takes more back from the game
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Size() > largest {
		return nil, tooLarge
	}
	data, err := os.ReadFile(path)
	return formats.SingleFile(data), err
}

// unreadIn counts by the save's version, where that has values for the file.
func unreadIn(save formats.Save, identity project.Identity, limits limit.Limits) *unread.Count {
	if !identity.Value.Exists() || save.IsFolder() {
		return samples.UnreadIn(save, limits)
	}
	format, count := identity.Version.SaveFormat, &unread.Count{}
	count.Add("", format, samples.Save{Data: save.Data(), Format: format, Value: identity.Value}.ForEngine())
	return count
}

// strandedIn returns the static rules' errors that lose something of this save.
func strandedIn(r *testcase.Runner, c testcase.Case) (failures []oracles.Failure) {
	p := r.Project
	if c.Check != testcase.Forward || !c.Value.Exists() || r.IsLearned(c.Version) {
		return nil
	}
	v := p.Versions.Find(c.Version)
	for _, change := range p.Game.Upgrader.Changes() {
		if f := oracles.FromChange(change); static.Strands(p.Versions, f, v, v.Schema.Root.Zero) && holds(p.Game.Upgrader, c, f) {
			failures = append(failures, oracles.Failure{Finding: f})
		}
	}
	return failures
}

// holds reports whether a save has a value that a breaking change strands. A removed field is in every save.
func holds(upgrader *schema.Upgrader, c testcase.Case, f finding.Finding) bool {
	expected, _ := upgrader.Upgrade(c.Version, c.Value)
	for _, stranded := range expected.Stranded {
		if stranded.Version == f.Version && stranded.Path == f.Path {
			return true
		}
	}
	return f.Rule == finding.SchemaFieldRemoved
}
