// Package adopt starts a project: it writes the configuration, and a history
// from real saves.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/command/ci"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

const historyFolder = "compat"

// NoStamp is the [Options.Stamp] of saves that do not say which version wrote them.
const NoStamp = "none"

// Options are the arguments of the init command.
type Options struct {
	Dir string // where to write
	// Paths each hold one version's saves, oldest first. They are relative to
	// the working folder, not to Dir.
	Paths []string
	// Resave is the game's command. With an Adapter, it is the one that serves.
	Resave  []string
	Adapter string
	Go      string
	Tags    []string // its build tags
	Format  string   // "" detects it
	Stamp   string   // "" looks for it, and NoStamp says that there is none
	// Folders says that a save is a folder of files. A path is then one save, or holds several.
	Folders bool
	Limits  limit.Limits
}

// Init writes compatcheck.yaml and the history. It changes no file that exists.
// If it fails, it leaves nothing behind but an adapter that was to read the saves.
func Init(ctx context.Context, options Options) (*Result, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	p := &project{Options: options, isUnstamped: options.Stamp == NoStamp}
	if p.isUnstamped {
		p.Stamp = ""
	}
	p.result = &Result{OK: true, Format: p.Format, Stamp: p.Stamp}
	if p.onlyAddsAdapter() {
		return p.addAdapter()
	}
	done, err := p.takeBeginning(ctx)
	defer done()
	if err != nil {
		return nil, err
	}
	switch {
	case options.Format == config.ByAdapter:
		if err := p.planHistoryByAdapter(ctx); err != nil {
			return nil, err
		}
	case len(options.Paths) > 0:
		if err := parallel.UntilCancelled(ctx, p.planHistory); err != nil {
			return nil, err
		}
	case options.Go == "":
		p.planStarter()
	}
	if err := p.planGoTest(ctx); err != nil {
		return nil, err
	}
	p.planAttributes()
	p.planAdapter()
	if err := p.write(); err != nil {
		return nil, err
	}
	for _, f := range p.files {
		p.result.Written = append(p.result.Written, f.name)
	}
	p.result.Next = p.nextSteps()
	return p.result, nil
}

func (o Options) hasTarget() bool { return o.Go != "" || len(o.Resave) > 0 || o.Adapter != "" }

func (o Options) check() error {
	switch {
	case o.Go != "" && len(o.Resave) > 0:
		return errors.New("give a resave command or a Go package, not both")
	case o.Go == "" && o.Tags != nil:
		return errors.New("--tags are the build tags of a Go game; give --go too")
	case o.Go != "" && o.Adapter != "":
		return errors.New("a Go game needs no adapter; give --go or --adapter, not both")
	case o.Adapter != "" && adapterKinds[o.Adapter].file == "":
		return fmt.Errorf("there is no adapter %q; choose from %s", o.Adapter, strings.Join(Adapters(), ", "))
	case o.Adapter != "" && strings.Contains(strings.Join(o.Resave, " "), "{in}"):
		return errors.New("a game with an adapter takes no {in} or {out}; after --, give the command that starts it")
	case o.Stamp != "" && o.Stamp != NoStamp && !strings.HasPrefix(o.Stamp, "/"):
		return fmt.Errorf("the stamp %q is not a JSON pointer; write it like /version, or as none", o.Stamp)
	case o.Folders && len(o.Paths) == 0:
		return errors.New("give the folder of a save, or leave out --folders")
	case o.Format == config.ByAdapter && (o.Adapter == "" || len(o.Paths) == 0):
		return errors.New("--format adapter has the game read the saves; give their folders, --adapter NAME, and after -- the command that starts it")
	case o.Format != "" && o.Format != config.ByAdapter:
		_, err := formats.Parse(o.Format)
		return err
	}
	return nil
}

// A project is what Init is about to write.
type project struct {
	Options
	result      *Result
	files       []file
	isUnstamped bool
	// goSteps say what to do with the test that is written for a Go game.
	goSteps []string
	// beginning is a configuration that the user has written to give the format, which is stated if detection cannot find it.
	beginning *config.Config
	stated    formats.Format
}

func (p *project) notef(format string, args ...any) {
	p.result.Notes = append(p.result.Notes, fmt.Sprintf(format, args...))
}

const inNoKnownFormat = "it is in no format that compatcheck knows"

func (p *project) planHistory() error {
	sets, err := p.readSets()
	if err != nil {
		return err
	}
	versions, history, err := p.inferFromAll(sets)
	if err != nil {
		return err
	}
	for i, v := range versions {
		p.planVersion(v, history[i].Schema)
		if err := p.planCompanions(v); err != nil {
			return err
		}
	}
	if last := sets[len(sets)-1].Saves[0]; formats.IsOpaque(last.Format) && p.Format == "" {
		p.notef("%s has no values to read: %s.", last.Path, cmp.Or(last.What(), inNoKnownFormat))
		p.notef("Without its values, no loss can be seen. If the game can turn a save into JSON and back, delete what init wrote, and run it with --format adapter.")
	}
	return nil
}

func (p *project) readSets() ([]*samples.Set, error) {
	options := samples.Options{Limits: p.Limits, Likely: p.stated, Ignore: []string{filepath.Join(p.Dir, historyFolder)}}
	if p.Format != "" && p.stated == nil {
		options.Format, _ = formats.ParseWithin(p.Format, p.Limits) // check has passed it
	}
	read := samples.Read
	if p.Folders {
		read = samples.ReadFolders
	}
	sets := make([]*samples.Set, len(p.Paths))
	for i, name := range p.Paths {
		options.Cut = (&infer.Excerpter{Stamp: p.Stamp}).Cut
		set, err := read(name, options)
		if errors.Is(err, samples.ErrUnreadable) {
			return nil, fmt.Errorf("%w\nIf the game reads such files, adopt them without a schema: init --format %s", err, registry.Opaque.Name)
		}
		if err != nil {
			return nil, err
		}
		sets[i] = set
	}
	if !p.Folders && slices.ContainsFunc(sets, (*samples.Set).LooksLikeFolders) {
		p.notef("Several folders hold the same files, of different sorts, so each folder is taken as one save.")
		p.Folders = true
		return p.readSets()
	}
	for _, set := range sets {
		for _, skip := range set.Skipped {
			if slices.ContainsFunc(set.Unparsed, func(save samples.Save) bool { return save.Path == skip.File }) {
				p.notef("%s is kept for the game to load, and its values are not compared: %s.", skip.File, skip.Cause)
			} else {
				p.result.Skipped = append(p.result.Skipped, skip)
			}
		}
	}
	return sets, samples.Assemble(sets, nil)
}

// chooseFormat takes the format that most saves of the current version have.
func (p *project) chooseFormat(versions []*version) {
	counts := map[string]int{}
	for _, save := range versions[len(versions)-1].saves {
		name := save.Format.Name()
		counts[name]++
		if p.Format == "" && counts[name] > counts[p.result.Format] {
			p.result.Format = name
		}
	}
}

func (p *project) planVersion(v *version, s *schema.Schema) {
	summary := Version{Label: v.label, Saves: len(v.saves) + len(v.unparsed)}
	if s != nil {
		summary.Schema = path.Join(historyFolder, v.label, "schema.yaml")
		p.files = append(p.files, file{name: summary.Schema, data: schemaText(s)})
	}
	names := uniqueNames{}
	for _, save := range slices.Concat(v.saves, v.unparsed) {
		p.planCopy(save, path.Join(historyFolder, v.label, "saves", names.forSave(save)))
	}
	p.result.Versions = append(p.result.Versions, summary)
}

func (p *project) planCopy(save samples.Save, name string) {
	if save.IsExcerpt {
		p.files = append(p.files, file{name: name, source: save.Path})
	} else if save.Folder == nil {
		p.files = append(p.files, file{name: name, data: save.Data})
	}
	for _, f := range save.Folder {
		if f.IsFolder() {
			f.Name += ".keep" // git stores only files
		}
		p.files = append(p.files, file{name: path.Join(name, f.Name), data: f.Data})
	}
}

// InitWithCI is [Init], and then writes a CI system's jobs, which install that release of compatcheck.
// Given nothing else to do in a project that has its configuration, it writes only the jobs.
func InitWithCI(ctx context.Context, options Options, jobs ci.Options) (*Result, error) {
	if err := jobs.Check(); err != nil {
		return nil, err
	}
	result := &Result{OK: true}
	path, err := config.Find(options.Dir)
	if errors.Is(err, config.ErrNotFound) || options.describesGame() {
		path = options.Dir
		result, err = Init(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(path)
	if err != nil {
		return nil, err
	}
	plan, err := ci.New(ctx, cfg, jobs)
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
		files, r.jobs = append(files, file{name: f.Name, data: f.Data}), append(r.jobs, filepath.ToSlash(shown))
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
