package gotarget

import (
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Local is a game in this very process, where a fuzzer can see its coverage; see [worker.Local].
type Local struct {
	game   Game
	worker *worker.Local
	pool   *pool
	home   *home.Home
}

// MoveIn makes the target run the game in this process from now on, unless a request asks for a fresh one.
// The home is the one that this process has.
func (t *Target) MoveIn(game Game, h *home.Home) *Local {
	h.Started()
	t.pool.local = &Local{game: game, worker: worker.NewLocal(game), pool: t.pool, home: h}
	return t.pool.local
}

func (l *Local) ask(request *protocol.Message) (response, error) {
	_ = l.home.Reset() // whatever fails here is judged again in a worker
	if err := l.worker.Serve(request); err != nil {
		return response{}, err
	}
	r, err := readResponse(l.worker.Read)
	if err == nil && r.Kind == protocol.Crashed {
		r.output = trimTrace(string(r.Data))
	}
	return r, err
}

// survives runs the game with nothing of the harness in between.
func (l *Local) survives(save formats.Save, work func(Game)) bool {
	limits := &protocol.Message{Save: save, Allowance: process.Allowance(l.pool.timeout, save.Size()), Memory: l.pool.memory}
	reply := l.worker.Guarded(limits, func() *protocol.Message {
		work(l.game)
		return &protocol.Message{Kind: protocol.Done}
	})
	return reply.Kind == protocol.Done
}

// Resave loads a save and saves it again, and reports whether the game survives.
// It and its kin call mark just before the part whose coverage counts.
func (l *Local) Resave(save formats.Save, mark func()) bool {
	save = slices.Clone(save)
	for i := range save {
		save[i].Data = slices.Clone(save[i].Data)
	}
	return l.survives(save, func(game Game) {
		mark()
		if state, err := game.Read(save); err == nil {
			_, _ = game.Write(state)
		}
	})
}

// Apply gives an entry to an object of a new game, after some actions.
func (l *Local) Apply(actions []oracles.Move, id, entry string, mark func()) bool {
	return l.survives(nil, func(game Game) {
		live := game.Start()
		for _, a := range actions {
			if act := live.Actions[a.Name]; act != nil {
				act(a.Which, a.Amount)
			}
		}
		mark()
		live.Apply(id, entry)
	})
}

// Carry loads a save, and applies what is captured of each object.
func (l *Local) Carry(save formats.Save, mark func()) bool {
	return l.survives(save, func(game Game) {
		live := game.Start()
		var entries [][2]string
		if live.Load(slices.Clone(save.Data())) == nil {
			for _, o := range live.Objects() {
				if entry := live.Capture(o.ID); entry != "" {
					entries = append(entries, [2]string{o.ID, entry})
				}
			}
		}
		mark()
		for _, e := range entries {
			live.Apply(e[0], e[1])
		}
	})
}
