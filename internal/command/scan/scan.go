// Package scan says of each save in a folder whether it loads.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// Run tries each save as the kind that it fits best. The game is given copies.
func Run(ctx context.Context, kinds project.Kinds, dir string, options run.Options) (*reports.Scan, error) {
	shares, err := share(kinds, dir)
	if err != nil {
		return nil, err
	}
	all := &reports.Scan{Saves: []reports.Scanned{}, Findings: []finding.Finding{}}
	for _, p := range kinds {
		scan, err := scanKind(ctx, p, dir, shares[p], options)
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		all.Saves = append(all.Saves, scan.Saves...)
		all.Findings = append(all.Findings, p.Config.Severity.Applied(scan.Findings)...)
		all.Incomplete = append(all.Incomplete, scan.Incomplete...)
	}
	if len(all.Saves) == 0 && len(all.Incomplete) == 0 {
		return nil, noSavesIn(dir)
	}
	return closed(all), nil
}

func noSavesIn(dir string) error { return fmt.Errorf("%s: there are no saves in it", dir) }

func closed(scan *reports.Scan) *reports.Scan {
	scan.OK = !scan.HasErrors() && len(scan.Incomplete) == 0
	return scan
}

func scanKind(ctx context.Context, p *project.Project, dir string, files []string, options run.Options) (*reports.Scan, error) {
	r, err := testcase.NewRunner(p, options)
	if err != nil {
		return nil, err
	}
	current := p.Versions.Current()
	hooks := current.Traits().Engine
	if hooks.Scan != nil && p.Game.Target == nil && !current.IsFolder() {
		return withoutGame(ctx, r, dir, files)
	}
	if hooks.IsSave != nil {
		files = slices.DeleteFunc(files, func(path string) bool {
			save, err := project.ReadSave(path, p.Config.Reading)
			return err == nil && current.IsProjectFile(save)
		})
	}
	rows := make([]row, len(files))
	_, _ = parallel.Do(ctx, r.Jobs, len(files), func(i int) error {
		r.Progress(fmt.Sprintf("save %d of %d", i+1, len(files)))
		if came := scanFile(ctx, r, files[i]); ctx.Err() == nil {
			rows[i] = came
		}
		return nil
	})
	return gather(dir, files, rows), p.ConverterError()
}

// A row is what one file came to. The zero value is a file whose turn never came.
type row struct {
	reports.Scanned
	findings []finding.Finding
	// failure is what kept a save from being tested, though it should have been.
	failure error
}

func (r row) failed(err error) row {
	r.Status, r.Detail, r.failure = finding.StatusUntested, err.Error(), err
	return r
}

func (r *row) setUnread(count *unread.Count) { r.RawBytes, r.RawPercent = count.Bytes, count.Percent() }

// gather makes one scan of the rows, which is incomplete if any save was left untested.
func gather(dir string, files []string, rows []row) *reports.Scan {
	const mostNamed = 3 // each has its row
	scan := &reports.Scan{Saves: []reports.Scanned{}, Findings: []finding.Finding{}}
	var failed []string
	for i, r := range rows {
		if r.Status == "" {
			r = r.failed(errors.New("the scan was interrupted"))
		}
		r.File = nameIn(dir, files[i])
		r.Compared = cmp.Or(r.Compared, reports.ComparedNothing)
		scan.Saves = append(scan.Saves, r.Scanned)
		for _, f := range r.findings {
			if !finding.HasID(scan.Findings, f.ID) {
				scan.Findings = append(scan.Findings, f)
			}
		}
		if r.failure != nil {
			failed = append(failed, fmt.Sprintf("%s was not tested: %v", r.File, r.failure))
		}
	}
	scan.Incomplete = slices.Clone(failed[:min(len(failed), mostNamed)])
	if more := len(failed) - mostNamed; more > 0 {
		scan.Incomplete = append(scan.Incomplete, fmt.Sprintf("nor were %d more", more))
	}
	return scan
}

func nameIn(dir, file string) string {
	if inside, err := filepath.Rel(dir, file); err == nil && inside != "." {
		file = inside
	}
	return filepath.ToSlash(file)
}
