// Package worker runs inside a game's test binary. It answers the requests of
// package gotarget by calling the game, and guards against hangs and runaway memory.
package worker

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/gotypes/constants"
	"github.com/compatcheck/compatcheck/schema"
)

// A Game is a saved type with the functions that save and load it.
type Game struct {
	// Type is a struct or a pointer to one. Save is given, and Load returns, a value of it.
	Type    reflect.Type
	Version any
	// Format is a name that formats.Parse knows, or "" to detect it.
	Format string
	Save   func(any) ([]byte, error)
	Load   func([]byte) (any, error)
	// SaveFiles and LoadFiles stand in place of Save and Load for a save that is a folder.
	SaveFiles func(any) (map[string][]byte, error)
	LoadFiles func(map[string][]byte) (any, error)
	// Types holds an example of each type that an interface may hold, by its tag or gob name.
	Types      map[string]any
	Generators map[reflect.Type]gopter.Gen
	Examples   []func() any
	// Constants, if set, gives those of a named type.
	Constants func(reflect.Type) (_ constants.Set, found bool)
	// Marshal is the generic encoder that Save uses, such as cbor.Marshal, if it is not JSON or gob.
	Marshal func(any) ([]byte, error)
	// Decode and Encode turn a save into JSON and back, for a format of the game's own.
	Decode, Encode func([]byte) ([]byte, error)
	// Options say which differences do not count.
	Options    []cmp.Option
	Identities schema.Identities
	// Start begins a new game. It and Canary may be left out.
	Start  func() Live
	Canary Canary
}

func (g Game) source(own gotypes.Own) gotypes.Source {
	return gotypes.Source{Type: g.Type, Types: g.Types, Generators: g.Generators, Own: own}
}

// IsWorker reports whether this process was started to call [Serve].
func IsWorker() bool { return os.Getenv(protocol.Variable) != "" }

// ErrRecovered is how Load says that it fell back on a backup.
var ErrRecovered = errors.New("the save is damaged, and a backup was loaded in its place")

// checkFunctions reports whether the game's saves are folders.
func (g Game) checkFunctions() (folder bool, err error) {
	folder = g.SaveFiles != nil || g.LoadFiles != nil
	switch {
	case folder && (g.Save != nil || g.Load != nil):
		return folder, errors.New("the Game takes SaveFiles and LoadFiles in place of Save and Load, and not beside them")
	case folder && (g.SaveFiles == nil || g.LoadFiles == nil):
		return folder, errors.New("the Game needs both a SaveFiles and a LoadFiles function")
	case !folder && (g.Save == nil || g.Load == nil):
		return folder, errors.New("the Game needs both a Save and a Load function")
	case (g.Decode == nil) != (g.Encode == nil):
		return folder, errors.New("the Game needs both a Decode and an Encode function, or neither")
	}
	return folder, nil
}

// Write saves a state, as a file or as a folder.
func (g Game) Write(state any) (formats.Save, error) {
	if g.SaveFiles == nil {
		data, err := g.Save(state)
		return formats.SingleFile(data), err
	}
	return folderOf(g.SaveFiles(state))
}

func folderOf(byName map[string][]byte, err error) (formats.Save, error) {
	if err != nil {
		return nil, err
	}
	var files []formats.File
	for name, data := range byName {
		if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\\x00") {
			return nil, fmt.Errorf("SaveFiles returns %q, which is not a path with slashes inside the save's folder", name)
		}
		files = append(files, formats.File{Name: name, Data: slices.Clone(data)})
	}
	return formats.Folder(files...), nil
}

// Read is the reverse of [Game.Write].
func (g Game) Read(save formats.Save) (any, error) {
	if g.LoadFiles == nil {
		if len(save.Files()) > 1 {
			return nil, errors.New("the save is a folder, and the Game has no LoadFiles")
		}
		return g.Load(save.Data())
	}
	return g.LoadFiles(filesOf(save))
}

func filesOf(save formats.Save) map[string][]byte {
	byName := map[string][]byte{}
	for _, file := range save.Files() {
		byName[file.Name] = file.Data
	}
	return byName
}

func (l Live) write() (formats.Save, error) {
	if l.SaveFiles != nil {
		return folderOf(l.SaveFiles())
	}
	data, err := l.Save()
	return formats.SingleFile(append([]byte{}, data...)), err // the game may use its buffer again
}

func (l Live) read(save formats.Save) error {
	if l.LoadFiles != nil {
		return l.LoadFiles(filesOf(save))
	}
	return l.Load(save.Data())
}

// Live is one running game, as harness.Live documents it.
type Live struct {
	State     func() any
	Save      func() ([]byte, error)
	Load      func([]byte) error
	SaveFiles func() (map[string][]byte, error)
	LoadFiles func(map[string][]byte) error

	Actions map[string]func(which, amount int)
	Objects func() []Object
	Observe func(report func(phase target.Phase, subject string))

	SaveChanges      func() ([]byte, error)
	Mark             func(id string)
	BeginSave        func() (finish func() ([]byte, error))
	SaveTo, LoadFrom func(dir string) error

	Prescan      func([]byte) error
	SetValidator func(func(*target.Validation))
	OnRestored   func(func())

	DisableMod  func(id string)
	Losses      func() []string
	RegisterMod func(id string) error
	FindItem    func(id string) bool
	Items       []string

	Capture                 func(id string) string
	Apply                   func(id, entry string) bool
	CaptureByGUID           func(guid string) string
	ApplyByGUID             func(guid, entry string, allowed []string) bool
	EntryLength, EntryDepth int
	SelfCheck               func() error
}

// An Object is an [target.Object] whose values are still the game's own.
type Object struct {
	ID, Owner, GUID, Mod string
	Placed, Unsaved      bool
	State, Transient     any
	Detection            target.Detection
	Revision             *int64
}

// A Canary is a type that counts its own construction.
type Canary struct {
	Names []string
	Built func() int
}

func (c Canary) count() int {
	if c.Built == nil {
		return 0
	}
	return c.Built()
}
