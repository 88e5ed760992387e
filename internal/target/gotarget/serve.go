package gotarget

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/headroom"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// maxStack makes endless recursion fail in a moment, where Go's own limit takes a gigabyte and seconds.
const maxStack = 32 << 20

// A server is the worker's end of the pipes.
type server struct {
	game   Game
	marker string
	guard  guard

	writing sync.Mutex
	out     io.Writer
	buffer  []byte

	rules      string
	model      *gotypes.Model
	rebuilders map[string]*gotypes.Rebuilder
}

// Serve answers requests for the game until the parent process goes. It never returns.
func Serve(game Game) {
	s := &server{game: game, marker: "\x00" + os.Getenv(workerVariable), out: os.Stdout, rebuilders: map[string]*gotypes.Rebuilder{}}
	requests := make(chan *message)
	go s.listen(requestPipe(), requests)
	go s.watch()

	_ = os.Unsetenv(workerVariable) // a test binary that the game starts is no worker
	os.Stdout = os.Stderr
	os.Stdin, _ = os.Open(os.DevNull)
	debug.SetMaxStack(maxStack)
	release := headroom.Keep()
	collectOften := sync.OnceFunc(func() {
		release()
		debug.FreeOSMemory()
	})

	s.send(&message{kind: ready, text: protocol})
	for request := range requests {
		if request.memory > 0 && request.memory < 8*headroom.Size {
			collectOften() // under so low a cap, uncollected garbage could pass for a runaway
		}
		s.serve(request)
	}
}

// listen reads even while the game is stuck, so that the worker never outlives its parent.
func (s *server) listen(in io.Reader, requests chan<- *message) {
	var reader unpacker // a request comes only when the one before has been answered
	for from := bufio.NewReader(in); ; {
		request, err := reader.message(from, s.marker, io.Discard)
		if err != nil {
			leave()
		}
		requests <- request
	}
}

// leave ends the process. Its status is not 0, which the testing package may turn into a panic.
func leave() { os.Exit(1) }

func (s *server) send(m *message) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.buffer = m.appendTo(s.buffer[:0], s.marker)
	if _, err := s.out.Write(s.buffer); err != nil {
		leave()
	}
}

// serve ends the process after a panic, which may have left a lock held or a global half written.
func (s *server) serve(request *message) {
	var reply *message
	defer func() {
		if reply != nil {
			s.send(reply)
			return
		}
		reason := "the game ended its goroutine, as runtime.Goexit and t.Fatal do"
		if cause := recover(); cause != nil {
			reason = fmt.Sprint("panic: ", cause)
		}
		s.send(&message{kind: crashed, text: reason, data: debug.Stack()})
		leave()
	}()
	s.guard.begin(request)
	answer, err := s.answer(request)
	if err != nil {
		answer = &message{kind: failed, text: err.Error()}
	}
	reply = cmp.Or(s.guard.review(), answer)
	s.guard.end()
}

func (s *server) answer(request *message) (*message, error) {
	if request.kind == askIntroduction {
		return s.introduce()
	}
	if err := s.follow(request.rules); err != nil {
		return nil, err
	}
	switch request.kind {
	case askDescription:
		return s.describe()
	case askMarshal:
		return s.marshal(request)
	case askEquivalent:
		return s.compare(request.value.Items())
	case askLosses:
		return s.losses(request.value)
	case askDecode, askEncode:
		return s.convert(request)
	case askAbilities:
		return s.declareAbilities()
	case askPlay:
		return s.play(request)
	case askSave:
		return s.saveState(request), nil
	case askSaveAndLoad:
		return s.saveAndLoad(request), nil
	default:
		return s.resave(request), nil
	}
}

func (s *server) saveState(request *message) *message {
	state, err := s.model.ToGo(request.value)
	if err != nil {
		return &message{kind: refused, text: "the game's types cannot read this state: " + err.Error()}
	}
	if request.kind == askSave {
		s.send(&message{kind: saving})
	}
	hides := s.model.Hides(state)
	reply := s.save(request, s.asGameType(state))
	reply.value = schema.Bool(hides)
	return reply
}

// saveAndLoad spares a round trip that goes well a second request, and the way back for its state.
func (s *server) saveAndLoad(request *message) *message {
	written := s.saveState(request)
	if verdict := s.guard.review(); verdict != nil || written.kind != done {
		return cmp.Or(verdict, written)
	}
	written.kind = saved
	s.send(written)
	request.save = written.save
	s.guard.begin(request)
	loaded, failure := s.loadState(request)
	if failure != nil {
		return failure
	}
	if s.model.Holds(reflect.ValueOf(loaded), request.value) {
		return &message{kind: done}
	}
	return &message{kind: done, value: s.model.FromGo(reflect.ValueOf(loaded))}
}

func (s *server) asGameType(pointer reflect.Value) any {
	if s.game.Type.Kind() == reflect.Pointer {
		return pointer.Convert(s.game.Type).Interface()
	}
	return pointer.Elem().Interface()
}

func (s *server) resave(request *message) *message {
	if request.kind == askResaveAfter {
		if state, err := s.load(request, request.before); err == nil {
			s.save(request, state)
		}
	}
	state, failure := s.loadState(request)
	if failure != nil {
		return failure
	}
	s.send(&message{kind: saving, value: s.model.FromGo(reflect.ValueOf(state))})
	return s.save(request, state)
}

func (s *server) loadState(request *message) (state any, failure *message) {
	built := s.game.Canary.count()
	state, err := s.load(request, request.save)
	built = s.game.Canary.count() - built
	if built > 0 {
		s.send(&message{kind: stepped, data: appendResult(nil, target.Result{Canaries: built})})
	}
	if verdict := s.guard.review(); verdict != nil {
		return nil, verdict
	}
	if err != nil {
		return nil, notLoaded(err)
	}
	return state, nil
}

func (s *server) load(request *message, save formats.Save) (state any, err error) {
	if request.inJSON {
		if save, err = s.convertFiles(save, "Game.Encode", s.game.Encode); err != nil {
			return nil, err
		}
	}
	return s.game.read(save)
}

func (s *server) save(request *message, state any) *message {
	save, err := s.game.write(state)
	if err == nil && request.inJSON {
		save, err = s.convertFiles(save, "Game.Decode", s.game.Decode)
	}
	if err != nil {
		return &message{kind: refused, text: err.Error()}
	}
	return &message{kind: done, save: save}
}
