package gotarget

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Local is a game in this very process, where a fuzzer can see its coverage. It serves
// one request at a time. A hang or a runaway allocation ends the process, as it would a worker.
type Local struct {
	server  *server
	target  *Target
	home    *home.Home
	pipe    bytes.Buffer
	reader  *bufio.Reader
	request []byte
}

// MoveIn makes the target run the game in this process from now on, unless a request asks for a fresh one.
// The home is the one that this process has.
func (t *Target) MoveIn(game Game, h *home.Home) *Local {
	h.Started()
	l := &Local{target: t, home: h}
	l.server = &server{game: game, marker: "\x00local", out: &l.pipe, rebuilders: map[string]*gotypes.Rebuilder{}}
	l.reader = bufio.NewReader(&l.pipe)
	debug.SetMaxStack(maxStack)
	go l.server.watch()
	t.pool.local = l
	return l
}

// ask copies messages as a pipe would, so that the game and the oracles share no memory.
func (l *Local) ask(request *message) (r result, err error) {
	_ = l.home.Reset() // whatever fails here is judged again in a worker
	marker := l.server.marker
	l.request = request.appendTo(l.request[:0], marker)
	l.pipe.Write(l.request)
	if request, err = readMessage(l.reader, marker, io.Discard); err != nil {
		return r, err
	}
	l.server.send(l.guarded(request, func() *message {
		answer, err := l.server.answer(request)
		if err != nil {
			return &message{kind: failed, text: err.Error()}
		}
		return answer
	}))
	for last := false; !last; {
		reply, err := readMessage(l.reader, marker, io.Discard)
		if err != nil {
			return r, err
		}
		last = r.take(reply)
	}
	if r.kind == crashed {
		r.output = trimTrace(string(r.data))
	}
	return r, nil
}

func (l *Local) guarded(request *message, work func() *message) (reply *message) {
	l.server.guard.begin(request)
	defer l.server.guard.end()
	defer func() {
		if cause := recover(); cause != nil {
			reply = &message{kind: crashed, text: fmt.Sprint("panic: ", cause), data: debug.Stack()}
		}
	}()
	reply = work()
	if verdict := l.server.guard.review(); verdict != nil {
		return verdict
	}
	return reply
}

// survives runs the game with nothing of the harness in between.
func (l *Local) survives(save formats.Save, work func(Game)) bool {
	request := &message{save: save, allowance: process.Allowance(l.target.timeout, save.Size()), memory: l.target.pool.memory}
	return l.guarded(request, func() *message {
		work(l.server.game)
		return &message{kind: done}
	}).kind == done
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
		if state, err := game.read(save); err == nil {
			_, _ = game.write(state)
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
