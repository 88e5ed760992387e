package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/command/ci"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// InitWithCI is [Init], and then writes a CI system's jobs, which install that release of compatcheck.
// Given nothing else to do in a project that has its configuration, it writes only the jobs.
func InitWithCI(ctx context.Context, options Options, system, release string) (*Result, error) {
	if err := ci.CheckSystem(system); err != nil {
		return nil, err
	}
	result := &Result{OK: true, Versions: []Version{}, Renames: []infer.Rename{}, Skipped: []samples.Skip{}}
	path, err := config.Find(options.Dir)
	if errors.Is(err, config.ErrNotFound) || options.describesGame() {
		path = options.Dir
		result, err = Init(options)
	}
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(path)
	if err != nil {
		return nil, err
	}
	plan, err := ci.New(ctx, system, cfg, release)
	if err != nil {
		return nil, err
	}
	return result, result.addCI(plan, cfg.Dir)
}

func (o Options) describesGame() bool {
	return len(o.Paths) > 0 || o.hasTarget() || o.Folders || cmp.Or(o.Format, o.Stamp) != ""
}

func (r *Result) addCI(plan *ci.Plan, project string) error {
	var files []file
	var kept []string
	for _, f := range plan.Files {
		target := filepath.Join(plan.Root, filepath.FromSlash(f.Name))
		shown, err := filepath.Rel(project, target)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(target); err == nil {
			kept = append(kept, filepath.ToSlash(shown))
			continue
		}
		files, r.jobs = append(files, file{f.Name, f.Data}), append(r.jobs, filepath.ToSlash(shown))
	}
	r.Written, r.Notes = append(r.Written, r.jobs...), append(r.Notes, plan.Notes...)
	r.Next = append(append(r.Next, plan.Next...), "Commit the configuration, the history and the CI files.")
	switch names := strings.Join(kept, ", "); {
	case len(r.Written) == 0:
		return fmt.Errorf("the jobs are there already, and init changes no file; to write them again, delete %s", names)
	case kept != nil:
		r.Notes = append(r.Notes, "These were there already, and are as they were: "+names)
	}
	return writeOrUndo(plan.Root, files)
}
