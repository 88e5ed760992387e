package demo

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/fuzz/native"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

func FuzzLoad(f *testing.F) { fuzzGame(f, false) }

func FuzzApply(f *testing.F) { fuzzGame(f, true) }

// fuzzGame does what harness.Fuzz does, for a game whose history is embedded.
func fuzzGame(f *testing.F, applies bool) {
	f.Helper()
	described, err := bugs.Game()
	require.NoError(f, err)
	native.Run(f, native.Test{Game: described, Applies: applies, Dir: ".", Config: func() (*config.Config, error) {
		dir := f.TempDir()
		return configure(dir, nil), unpack(dir)
	}})
}
