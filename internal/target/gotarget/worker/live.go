package worker

import "github.com/compatcheck/compatcheck/internal/target"

// Live is one running game, as harness.Live documents it.
type Live struct {
	State func() any
	Save  func() ([]byte, error)
	Load  func([]byte) error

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
