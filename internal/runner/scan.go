package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// Scan says of each save in a folder whether it loads. The game is given copies.
func (p *Project) Scan(ctx context.Context, dir string, options Options) (*reports.Scan, error) {
	files, err := p.savesIn(dir)
	if err != nil {
		return nil, err
	}
	scan, err := p.scanSaves(ctx, dir, files, options)
	if err == nil && len(scan.Saves) == 0 && len(scan.Incomplete) == 0 {
		return nil, noSavesIn(dir)
	}
	return scan, err
}

func (p *Project) scanSaves(ctx context.Context, dir string, files []string, options Options) (*reports.Scan, error) {
	r, err := p.newRun(options)
	if err != nil {
		return nil, err
	}
	if p.current().traits().Engine.Scan != nil && p.game.Target == nil && !p.current().isFolder() {
		return r.scanWithoutGame(ctx, dir, files)
	}
	files = p.current().withoutProjectFiles(files)
	rows := make([]scanRow, len(files))
	_, _ = inParallel(ctx, r.Jobs, len(files), func(i int) error {
		r.Progress(fmt.Sprintf("save %d of %d", i+1, len(files)))
		if row := r.scanFile(ctx, files[i]); ctx.Err() == nil {
			rows[i] = row
		}
		return nil
	})
	if err := p.converted.or(nil); err != nil {
		return nil, err
	}
	scan := gather(dir, files, rows)
	scan.Findings = p.atChosenSeverity(scan.Findings)
	return closed(scan), nil
}

// A scanRow is what one file came to. The zero value is a file whose turn never came.
type scanRow struct {
	reports.Scanned
	findings []finding.Finding
	// failure is what kept a save from being tested, though it should have been.
	failure error
}

func (s scanRow) failed(err error) scanRow {
	s.Status, s.Detail, s.failure = "untested", err.Error(), err
	return s
}

func (s *scanRow) setUnread(count *unread.Count) {
	s.RawBytes, s.RawPercent = count.Bytes, count.Percent()
}

// gather makes one scan of the rows, which is incomplete if any save was left untested.
func gather(dir string, files []string, rows []scanRow) *reports.Scan {
	scan := &reports.Scan{Saves: []reports.Scanned{}, Findings: []finding.Finding{}}
	var failed []string
	for i, row := range rows {
		if row.Status == "" {
			row = row.failed(errors.New("the scan was interrupted"))
		}
		row.File, row.Compared = nameIn(dir, files[i]), cmp.Or(row.Compared, reports.ComparedNothing)
		scan.Saves, scan.Findings = append(scan.Saves, row.Scanned), withNew(scan.Findings, row.findings)
		if row.failure != nil {
			failed = append(failed, fmt.Sprintf("%s was not tested: %v", row.File, row.failure))
		}
	}
	const mostNamed = 3 // each has its row
	scan.Incomplete = slices.Clone(failed[:min(len(failed), mostNamed)])
	if more := len(failed) - mostNamed; more > 0 {
		scan.Incomplete = append(scan.Incomplete, fmt.Sprintf("nor were %d more", more))
	}
	return scan
}

func closed(scan *reports.Scan) *reports.Scan {
	scan.OK = !scan.HasErrors() && len(scan.Incomplete) == 0
	return scan
}

func nameIn(dir, file string) string {
	if inside, err := filepath.Rel(dir, file); err == nil && inside != "." {
		file = inside
	}
	return filepath.ToSlash(file)
}

// withNew adds the findings whose ids are not there yet.
func withNew(findings, more []finding.Finding) []finding.Finding {
	for _, f := range more {
		if !slices.ContainsFunc(findings, func(other finding.Finding) bool { return other.ID == f.ID }) {
			findings = append(findings, f)
		}
	}
	return findings
}

func filesIn(dir string) ([]string, error) {
	var files []string
	root := dir
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		root += string(filepath.Separator) // follows a link to a folder
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return shortpath.Error(path, err)
		case path != root && strays.IsStray(entry.Name()) && entry.IsDir():
			return filepath.SkipDir
		case path == root || !strays.IsStray(entry.Name()):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
		return nil
	})
	return files, err
}

func (r *run) scanFile(ctx context.Context, path string) scanRow {
	row := scanRow{Scanned: reports.Scanned{Kind: r.config.Kind, Status: "untested", Detail: "there is no target"}}
	save, err := readSave(path, r.config.Reading)
	if errors.Is(err, limit.ErrExceeded) && r.game.Target != nil {
		save, err = readUnparsed(path, err)
	}
	if err != nil && !isFolder(path) {
		err = cmp.Or(errors.Unwrap(err), err) // the row names the file
	}
	if err != nil {
		return row.failed(err)
	}
	t, doubt := r.identify(save)
	t.file, t.Fresh = filepath.ToSlash(path), true
	if doubt == "" {
		row.Version = t.Version
	}
	row.setUnread(r.unreadIn(t))
	if r.game.Target == nil {
		row.Detail = cmp.Or(doubt, row.Detail)
		return row
	}
	h, err := r.hearStored(ctx, t)
	switch {
	case err != nil:
		return row.failed(err)
	case !h.applied:
		return row.failed(errors.New("the game could not be given it"))
	case h.verdict.Compared:
		row.Compared = reports.ComparedValues
	}
	row.Status, row.Detail = "loads", doubt
	waivers := r.newWaivers()
	for _, f := range slices.Concat(h.verdict.Failures, r.strandedIn(t)) {
		if f.Family() == "schema" && !slices.Contains(strandingRules, f.Rule) {
			continue
		}
		status := statusAfter(f.Finding)
		if f.Family() == "schema" {
			status = "loses-data"
		}
		if worse(string(row.Status), status) != string(row.Status) && doubt == "" {
			row.Detail = string(f.Rule) + " " + f.Path
		}
		row.Status = finding.Status(worse(string(row.Status), status))
		if doubt != "" && f.Fatal {
			f.Version, f.Fix = "", "restore the file from a backup, or add its version to the history"
			f.Message = fmt.Sprintf("The game does not load %s (%s), and %s.", t.file, status, doubt)
		}
		f.Input, f.InputSize = r.relative(path), save.Size()
		if waivers.reasonFor(f.Finding) == "" {
			row.findings = append(row.findings, r.finish(f.Finding))
		}
	}
	switch {
	case t.check == checkRetired:
		row.Status = "unsupported"
	case row.Status == "loads" && h.verdict.Resaved == nil && !h.verdict.State.Exists():
		return row.failed(errors.New("the game does not load it, and the history cannot say whether it should"))
	}
	return row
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
func (r *run) unreadIn(t trial) *unread.Count {
	v := r.version(t.Version)
	if !t.Value.Exists() || t.Save.IsFolder() {
		return samples.UnreadIn(t.Save, r.config.Reading)
	}
	count := &unread.Count{}
	count.Add("", v.format, samples.Save{Data: t.Save.Data(), Format: v.format, Value: t.Value}.ForEngine())
	return count
}

// strandedIn returns the static rules' errors that lose something of this save.
func (r *run) strandedIn(t trial) []oracles.Failure {
	var failures []oracles.Failure
	for _, change := range r.game.Upgrader.Changes() {
		f := oracles.FromChange(change)
		if t.check == checkForward && t.Value.Exists() && slices.Contains(strandingRules, f.Rule) && r.reaches(f, r.version(t.Version)) && r.holds(t, f) {
			failures = append(failures, oracles.Failure{Finding: f})
		}
	}
	return failures
}

// holds reports whether a save has a value that a breaking change strands. A removed field is in every save.
func (r *run) holds(t trial, f finding.Finding) bool {
	expected, _ := r.game.Upgrader.Upgrade(t.Version, t.Value)
	for _, stranded := range expected.Stranded {
		if stranded.Version == f.Version && stranded.Path == f.Path {
			return true
		}
	}
	return f.Rule == finding.SchemaFieldRemoved
}
