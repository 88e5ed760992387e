package bugs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

const healthInSave = "/Globals/hero/Data/health"

func init() {
	add("play goes on after a load", Bug{
		Name: "dice-restart", Rule: finding.PlayDiverges, Path: healthInSave,
		Mistake: "A load seeds the dice again, so the next fight goes as the first did.",
		wire: func(s *game.Session, live *worker.Live) {
			var dice rand.PCG
			s.OnRestored(func() { dice = rand.PCG{} })
			fightWith(live, dice.Uint64)
		},
	}, Bug{
		Name: "dice-from-clock", Rule: finding.PlayNondeterministic, Path: healthInSave,
		Mistake: "The dice are seeded from the clock, even in a test.",
		wire: func(_ *game.Session, live *worker.Live) {
			fightWith(live, rand.NewPCG(uint64(time.Now().UnixNano()), 0).Uint64)
		},
	}, Bug{
		Name: "title-not-restored", Rule: finding.PlayLost, Path: "/Description",
		Mistake: "A fight gives the save a title, and the running game keeps its own over a load.",
		wire:    keepsTitle,
	}, Bug{
		Name: "save-empties-queue", Rule: finding.PlayDisturbed, Path: "/Globals/hero/Data/gems",
		Mistake: "A gem that was found is paid at the next fight, and saving empties the queue of such rewards.",
		wire:    dropsRewards,
	}, Bug{
		Name: "journal-overflows", Rule: finding.PlayRefused,
		Mistake: "The writer has room for a journal of 96 moves, and fails after a longer play.",
		wire:    overflowsJournal,
	})
	add("a loaded save can be played", Bug{
		Name: "pet-has-no-tricks", Rule: finding.Play.Rule(finding.Crash), Path: "/act/fight",
		Mistake: "A load does not give a wolf its tricks, and it uses one in the next fight.",
		wire: withWolf(func() {
			var tricks map[string]int
			tricks["bite"]++ //nolint:staticcheck // this is the bug
		}),
	}, Bug{
		Name: "pet-waits-forever", Rule: finding.Play.Rule(finding.Hang), Path: "/act/fight",
		Mistake: "A load does not start a wolf's thread, and the next fight waits for its move.",
		wire:    withWolf(func() { time.Sleep(time.Hour) }),
	}, Bug{
		Name: "old-save-complains", Rule: "forward/logged",
		Mistake: "The loader prints an error for each version 1 save, and goes on.",
		plant: heroByHand(game.Before(game.Main, 2), func(*game.Hero, *archive) {
			fmt.Fprintln(os.Stderr, "error: no such achievement table")
		}),
	})
}

// afterAction adds to what an action does.
func afterAction(live *worker.Live, name string, more func()) {
	action := live.Actions[name]
	live.Actions[name] = func(which, amount int) {
		action(which, amount)
		more()
	}
}

// fightWith has dice decide how a fight ends.
func fightWith(live *worker.Live, roll func() uint64) {
	fight := live.Actions["fight"]
	live.Actions["fight"] = func(which, _ int) { fight(which, int(roll()%100)) }
}

func keepsTitle(s *game.Session, live *worker.Live) {
	afterAction(live, "fight", func() { s.Description = "a fight" })
	read := s.Build.Read
	inPlay(func(b *game.Build) {
		b.Read = func(s *game.Session, data []byte) error {
			defer func(title string) { s.Description = title }(s.Description)
			return read(s, data)
		}
	})(s, live)
}

func dropsRewards(s *game.Session, live *worker.Live) {
	var owed int32
	afterAction(live, "explore", func() { owed = 1 })
	afterAction(live, "fight", func() { s.Hero().Gems, owed = s.Hero().Gems%1000+owed, 0 })
	save := live.Save
	live.Save = func() ([]byte, error) {
		owed = 0
		return save()
	}
}

func overflowsJournal(_ *game.Session, live *worker.Live) {
	const room = 96
	moves := 0
	for name := range live.Actions {
		afterAction(live, name, func() { moves++ })
	}
	save := live.Save
	live.Save = func() ([]byte, error) {
		if moves > room {
			return nil, errors.New("the journal does not fit")
		}
		return save()
	}
}

// withWolf makes a mistake in a fight beside a wolf, which only a save can bring.
func withWolf(mistake func()) wiring {
	return func(s *game.Session, live *worker.Live) {
		afterAction(live, "fight", func() {
			if pet := s.Hero().Pet; pet != nil && pet.Species == "wolf" {
				mistake()
			}
		})
	}
}
