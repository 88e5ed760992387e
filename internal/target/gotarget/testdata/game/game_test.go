package game

import (
	"testing"

	saves "github.com/compatcheck/compatcheck/internal/target/gotarget/testdata/game/harness"
)

func TestAnotherThing(t *testing.T) { t.Fatal("only the test that checks saves may run") }

type World struct {
	Gold int
}

func check() { saves.Check[World]() }

func TestSaves(*testing.T) { check() }
