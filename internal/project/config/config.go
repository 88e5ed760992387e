// Package config finds and reads compatcheck.yaml.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/schema"
)

// FileName is the usual name of the configuration file.
const FileName = "compatcheck.yaml"

const (
	otherFileName  = "compatcheck.yml"
	defaultHistory = "compat"
	defaultRefusal = 65 // EX_DATAERR
	defaultTimeout = 5 * time.Second
)

// ErrNotFound means that there is no configuration file.
var ErrNotFound = errors.New("no " + FileName)

// A Config is a checked configuration, with its defaults filled in.
type Config struct {
	Path string // the file, absolute; "" for [Default]
	Dir  string // its folder, absolute

	Format   string   // as spelt; "" if not given
	Stamp    string   // JSON pointer to where a save names its version
	Versions []string // oldest first; empty only with a Go target
	Oldest   string   // versions before it must be refused
	History  string   // absolute
	Target   Target
	Limits   Limits
	Reading  limit.Limits // bounds on compatcheck's own readers
	Waivers  []Waiver

	Kind       string              // "" in a project with one kind of save
	Converters Converters          // see [Config.HasOwnFormat]
	MoreStamps []string            // those after Stamp
	Parents    map[string]string   // the version that each hotfix branches from
	OldBuilds  map[string]OldBuild // by version
	Content    []Catalogue
	Tidy       []schema.Tidy
	Severity   Severities
	Baseline   string // absolute; "" if not given

	kinds []*Config
	// isBeginning means that it need not list versions yet.
	isBeginning bool
	// emptyTarget is the error for a target key with nothing under it.
	emptyTarget error
}

// A Target says how to run the game. At most one of Resave, Serve and Go is set.
type Target struct {
	Resave []string
	Serve  []string
	// Build is run first, and Startup is how long a Serve command may take to greet; 0 if not given.
	Build   []string
	Startup time.Duration
	// Environments are those to try the game in too, and Env the variables that a command is given.
	Environments []Environment
	Env          []string
	// Needs lists the LFS files and submodules that the game cannot do without, or their folders. It is nil if not given.
	Needs []string
	// RealHome gives the game the user's home folder, in place of a private one.
	RealHome bool
	Go       string
	// Tags are the build tags of a Go game.
	Tags    []string
	Refusal []int
	// Recovered lists the exit codes that declare a fall-back to a backup.
	Recovered []int
	// Faults are texts that mean a fault in any line that the game prints.
	Faults  []string
	Memory  int64 // bytes; 0 if not given
	Canary  Canary
	Timeout time.Duration
}

// Exists reports whether the configuration gives a way to run the game.
func (t Target) Exists() bool { return t.Resave != nil || t.Serve != nil || t.Go != "" }

// DescribesItself reports whether the game's own types are the schema of its current version.
func (t Target) DescribesItself() bool { return t.Go != "" }

// OrOwnTest gives a configuration with no target the test in its folder, as under go test it need not name that.
func (t Target) OrOwnTest() Target {
	if !t.Exists() {
		t.Go = "."
	}
	return t
}

// String gives the kind of target and its command or package.
func (t Target) String() string {
	switch {
	case t.Go != "":
		return "go " + t.Go
	case t.Serve != nil:
		return "serve " + strings.Join(t.Serve, " ")
	}
	return "resave " + strings.Join(t.Resave, " ")
}

// Limits are what the loader promises to refuse. Zero makes no promise.
type Limits struct {
	Size, Depth int
	// Text is the most characters that any text of the game's holds. It is only for what is generated.
	Text int
}

// Default returns the configuration of a folder that has no file.
func Default(dir string) *Config {
	dir = Absolute(dir)
	return &Config{
		Dir:     dir,
		History: filepath.Join(dir, defaultHistory),
		Target:  Target{Refusal: []int{defaultRefusal}, Timeout: defaultTimeout},
	}
}

// Load reads a configuration file, or the one in a folder.
func Load(path string) (*Config, error) {
	c, err := LoadInGame(path)
	if err != nil {
		return nil, err
	}
	for _, kind := range c.Kinds() {
		if kind.emptyTarget != nil {
			return nil, kind.emptyTarget
		}
	}
	return c, nil
}

// LoadInGame is [Load] for a Go game's own test, which runs the game even if the target is empty.
func LoadInGame(path string) (*Config, error) {
	c, err := Read(path)
	if err == nil {
		c.shareReading()
	}
	return c, err
}

// Read is [LoadInGame] for a configuration other than the one in force, such as an old commit's.
func Read(path string) (*Config, error) { return read(path, false) }

// Beginning is [Locate] for a file that need not list versions yet, as one that only gives a format does not.
func Beginning(path string) (c *Config, err error) {
	if path == "" {
		path, err = Find(Absolute("."))
	}
	if err == nil {
		c, err = read(path, true)
	}
	if err == nil {
		c.shareReading()
	}
	return c, err
}

func read(path string, isBeginning bool) (*Config, error) {
	path = Absolute(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if path, err = fileIn(path); err != nil {
			return nil, err
		}
	}
	name := shortpath.Of(path)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(name, err)
	}
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	c := Default(filepath.Dir(path))
	c.Path, c.isBeginning = path, isBeginning
	err = c.readMapping(root, "the configuration", key{"kinds", func(kinds *yamlfile.Node) error { return c.readKinds(root, kinds) }})
	if err == nil && c.kinds == nil {
		err = c.checkComplete(root)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Find returns the configuration file in dir or the nearest folder above it.
func Find(dir string) (string, error) {
	start := Absolute(dir)
	for dir = start; ; dir = filepath.Dir(dir) {
		if path, err := fileIn(dir); !errors.Is(err, ErrNotFound) {
			return path, err
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%w in %s or above it; `compatcheck init` writes one", ErrNotFound, start)
		}
	}
}

func fileIn(dir string) (string, error) {
	usual, other := filepath.Join(dir, FileName), filepath.Join(dir, otherFileName)
	switch hasUsual, hasOther := exists(usual), exists(other); {
	case hasUsual && hasOther:
		return "", fmt.Errorf("%s: %s is beside it; keep one", shortpath.Of(usual), otherFileName)
	case hasUsual:
		return usual, nil
	case hasOther:
		return other, nil
	}
	return "", fmt.Errorf("%w in %s", ErrNotFound, dir)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Absolute returns a path from the root, or as it is if the working folder is gone.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// Relative names a path as a result does: from the configuration's folder, with slashes.
func (c *Config) Relative(path string) string {
	if inside, err := filepath.Rel(c.Dir, Absolute(path)); err == nil {
		path = inside
	}
	return filepath.ToSlash(path)
}
