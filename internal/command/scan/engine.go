package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/static"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// ByEngine judges the saves in a folder by their engine's load rules, with no project and no game.
// Today's build is what options.Against names. The result is nil if no engine with such rules wrote any of the files.
func ByEngine(ctx context.Context, dir string, options run.Options, limits limit.Limits) (*reports.Scan, error) {
	options, err := options.Checked()
	if err != nil {
		return nil, err
	}
	files, err := project.FilesIn(dir)
	if err != nil {
		return nil, err
	}
	format, err := firstEngineFormat(files, limits)
	if format == nil {
		return nil, err
	}
	current, err := sideAgainst(dir, format, options)
	if err != nil {
		return nil, err
	}
	scan, err := judgeAll(ctx, dir, files, format, current, options)
	if err != nil {
		return nil, err
	}
	return closed(scan), nil
}

// firstEngineFormat gives an error only if there is none, and a file that might have had one could not be looked into.
func firstEngineFormat(files []string, limits limit.Limits) (_ formats.Format, unseen error) {
	for _, file := range files {
		data, err := limits.ReadFile(file)
		if err != nil {
			unseen = cmp.Or(unseen, shortpath.Error(file, err))
		}
		format := formats.DetectWithin(data, limits)
		if registry.Of(format).Engine.Scan != nil {
			return format, nil
		}
	}
	return nil, unseen
}

// sideAgainst reads what stands for today's build: the path that was given, or a project in or above the folder.
func sideAgainst(dir string, format formats.Format, options run.Options) (engine.Side, error) {
	path := options.Against
	if path == "" && registry.Of(format).Engine.IsSave != nil {
		path = projectAbove(dir)
	}
	if path == "" {
		return engine.Side{Engine: options.Engine}, nil
	}
	set, err := samples.Read(path, samples.Options{Limits: limit.Of(format)})
	if err != nil {
		return engine.Side{}, err
	}
	if registry.Of(set.Format()) != registry.Of(format) {
		return engine.Side{}, fmt.Errorf("%s is %s, but the saves are %s", path, set.Format().Name(), format.Name())
	}
	side := samples.Side(filepath.Base(path), set.Saves)
	side.Engine = options.Engine
	return side, nil
}

func projectAbove(dir string) string {
	folder, err := filepath.Abs(dir)
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if owner := registry.ProjectIn(folder); owner != nil {
			return filepath.Join(folder, owner.Engine.ProjectFile)
		}
	}
	return ""
}

// withoutGame is a project's scan when its engine's rules have to stand in for a target.
func withoutGame(ctx context.Context, r *testcase.Runner, dir string, files []string) (*reports.Scan, error) {
	p, current := r.Project, r.Versions.Current()
	side, unread := p.EngineSide(current, r.Engine)
	scan, err := judgeAll(ctx, dir, files, current.SaveFormat, side, r.Options)
	if err != nil {
		return nil, err
	}
	// Without today's files, the saves were judged against nothing or against a part.
	for _, err := range unread {
		scan.Incomplete = append(scan.Incomplete, err.Error())
	}
	scan.Findings = slices.DeleteFunc(scan.Findings, accept.WaiversOf(p.Config).Cover)
	for i := range scan.Saves {
		scan.Saves[i].Kind = p.Config.Kind
	}
	return scan, nil
}

func judgeAll(ctx context.Context, dir string, files []string, format formats.Format, current engine.Side, options run.Options) (*reports.Scan, error) {
	var saves []string
	var rows []row
	for i, file := range files {
		var came row
		if ctx.Err() == nil {
			options.Progress(fmt.Sprintf("save %d of %d", i+1, len(files)))
			var err error
			if came, err = judgeFile(file, format, current); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			if came.Status == "" {
				continue
			}
		}
		saves, rows = append(saves, file), append(rows, came)
	}
	if len(saves) == 0 && len(files) > 0 {
		return nil, noSavesIn(dir)
	}
	return gather(dir, saves, rows), nil
}

// judgeFile gives no status to a file that is a part of a project.
func judgeFile(file string, format formats.Format, current engine.Side) (came row, err error) {
	hooks, limits := registry.Of(format).Engine, limit.Of(format)
	isInProject := hooks.IsSave != nil && projectAbove(file) != ""
	data, err := limits.ReadFile(file)
	if err != nil && isInProject && !hooks.IsStored(filepath.Base(file)) {
		return came, nil
	}
	if err != nil {
		return came.failed(err), nil
	}
	own := formats.DetectWithin(data, limits)
	isOfEngine := registry.Of(own) == registry.Of(format)
	if isOfEngine {
		format = own // in its own wrappers
	}
	save, err := samples.ReadForEngine(format, file, data)
	switch {
	case errors.Is(err, limit.ErrExceeded):
		return came.failed(err), nil
	case err != nil && !isOfEngine && isInProject:
		return came, nil
	case err != nil && isOfEngine && !errors.Is(err, errors.ErrUnsupported):
		return rowOfJudgement(file, unreadable(file, err)), nil
	case err != nil:
		return rowOfJudgement(file, engine.Judgement{Status: finding.StatusUntested, Detail: "it cannot be read: " + err.Error()}), nil
	case hooks.IsSave != nil && !hooks.IsSave(save):
		return came, nil
	}
	judged, err := hooks.Scan(save, current)
	came = rowOfJudgement(file, judged)
	if len(current.Saves) > 0 && came.Status != finding.StatusUntested {
		came.Compared = reports.ComparedLayout
	}
	var count unread.Count
	count.Add("", format, save)
	came.setUnread(&count)
	return came, err
}

func rowOfJudgement(file string, judged engine.Judgement) row {
	found := static.FindingsOf(judged.Changes)
	for i := range found {
		found[i].Input = filepath.ToSlash(file)
	}
	return row{Scanned: reports.Scanned{Version: judged.Version, Status: judged.Status, Verdict: judged.Verdict, Detail: judged.Detail}, findings: found}
}

func unreadable(file string, cause error) engine.Judgement {
	return engine.Judgement{Status: finding.StatusRefused, Verdict: "refused", Detail: "it cannot be read: " + cause.Error(), Changes: []schema.Change{{
		Rule: finding.SchemaSaveDamaged, Level: schema.Breaking, Path: filepath.Base(file),
		Message: fmt.Sprintf("%s starts like a save of its engine, but cannot be read: %v.", filepath.ToSlash(file), cause),
		Fix:     "restore the file from a backup",
	}}}
}
