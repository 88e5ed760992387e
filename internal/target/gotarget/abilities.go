package gotarget

import (
	"path/filepath"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/target"
)

// The optional abilities of a Go game.
var _ interface {
	target.Adviser
	target.Comparer
	target.Describer
	target.Fuzzable
	target.Relauncher
	target.Sampler
	target.Sourced
} = (*Target)(nil)

// HowToAdd names the fields of harness.Game and harness.Live to set.
func (t *Target) HowToAdd(hooks string, _ ...target.Op) string {
	if !t.Abilities().Can(target.OpStart) {
		return "it needs Game.Start, with " + hooks
	}
	return "it needs " + hooks
}

// HowToRefuse says how a Go game refuses a save.
func (*Target) HowToRefuse() string { return "return an error from Load, in place of a panic" }

// Locate takes a Go file that is named from its module's root, and returns "" for any other file.
func (t *Target) Locate(file string) string {
	if filepath.Ext(file) != ".go" {
		return ""
	}
	return filepath.Join(shortpath.FolderWith("go.mod", t.Dir()), file)
}
