package harness

import (
	"testing"

	"github.com/compatcheck/compatcheck/internal/fuzz/native"
)

// Fuzz makes a fuzz test of the game's Save and Load, guided by their coverage.
//
//	func FuzzLoad(f *testing.F) { harness.Fuzz(f, game) }
//
// It starts from saves of every version. What stays valid must load with nothing lost, and
// the rest must be refused or repaired. A failure is printed and stored as [Check] does it.
// Without -fuzz, only the seeds run. As with Check, the test is started again in other processes.
func Fuzz[T any](f *testing.F, game Game[T]) {
	f.Helper()
	game.mustBeWhole(f)
	forbidCaching(f)
	native.Run(f, native.Test{Game: game.untyped(), Dir: packageDir, Config: ownConfig})
}

// FuzzApply is [Fuzz] for the entries that one game captures and another applies.
// It needs Game.Start, with Live.Objects, Live.Capture and Live.Apply.
func FuzzApply[T any](f *testing.F, game Game[T]) {
	f.Helper()
	game.mustBeWhole(f)
	forbidCaching(f)
	native.Run(f, native.Test{Game: game.untyped(), Applies: true, Dir: packageDir, Config: ownConfig})
}

func (g Game[T]) mustBeWhole(t testing.TB) {
	t.Helper()
	isFile := g.Save != nil && g.Load != nil
	isFolder := g.SaveFiles != nil || g.LoadFiles != nil
	if g.Version == nil || (!isFile && !isFolder) {
		t.Fatal("compatcheck: a Game needs a Version, a Save and a Load")
	}
}
