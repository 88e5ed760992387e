package worker

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/headroom"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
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

func newServer(game Game, word string, out io.Writer) *server {
	s := &server{game: game, marker: protocol.Marker(word), out: out, rebuilders: map[string]*gotypes.Rebuilder{}}
	debug.SetMaxStack(maxStack)
	go s.watch()
	return s
}

// Serve answers requests for the game until the parent process goes. It never returns.
func Serve(game Game) {
	s := newServer(game, os.Getenv(protocol.Variable), os.Stdout)
	requests := make(chan *protocol.Message)
	go s.listen(requestPipe(), requests)

	_ = os.Unsetenv(protocol.Variable) // a test binary that the game starts is no worker
	os.Stdout = os.Stderr
	os.Stdin, _ = os.Open(os.DevNull)
	release := headroom.Keep()
	collectOften := sync.OnceFunc(func() {
		release()
		debug.FreeOSMemory()
	})

	s.send(&protocol.Message{Kind: protocol.Ready, Text: protocol.Version})
	for request := range requests {
		if request.Memory > 0 && request.Memory < 8*headroom.Size {
			collectOften() // under so low a cap, uncollected garbage could pass for a runaway
		}
		s.serve(request)
	}
}

// listen reads even while the game is stuck, so that the worker never outlives its parent.
func (s *server) listen(in io.Reader, requests chan<- *protocol.Message) {
	for from := bufio.NewReader(in); ; {
		request, err := protocol.Read(from, s.marker, io.Discard)
		if err != nil {
			exit()
		}
		requests <- request
	}
}

// exit ends the process. Its status is not 0, which the testing package may turn into a panic.
func exit() { os.Exit(1) }

func (s *server) send(m *protocol.Message) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.buffer = m.AppendTo(s.buffer[:0], s.marker)
	if _, err := s.out.Write(s.buffer); err != nil {
		exit()
	}
}

// serve ends the process after a panic, which may have left a lock held or a global half written.
func (s *server) serve(request *protocol.Message) {
	var reply *protocol.Message
	defer func() {
		if reply != nil {
			s.send(reply)
			return
		}
		cause := recover()
		crash := panicked(cause)
		if cause == nil {
			crash.Text = "the game ended its goroutine, as runtime.Goexit and t.Fatal do"
		}
		s.send(crash)
		exit()
	}()
	s.guard.begin(request)
	answer := s.reply(request)
	reply = cmp.Or(s.guard.checkMemory(), answer)
	s.guard.end()
}

// panicked must be called while the stack is still that of the panic.
func panicked(cause any) *protocol.Message {
	return &protocol.Message{Kind: protocol.Crashed, Text: fmt.Sprint("panic: ", cause), Data: debug.Stack()}
}

func (s *server) reply(request *protocol.Message) *protocol.Message {
	answer, err := s.answer(request)
	if err != nil {
		return &protocol.Message{Kind: protocol.Failed, Text: err.Error()}
	}
	return answer
}

func (s *server) answer(request *protocol.Message) (*protocol.Message, error) {
	if request.Kind == protocol.AskIntroduction {
		return s.introduce()
	}
	if err := s.follow(request.Rules); err != nil {
		return nil, err
	}
	switch request.Kind {
	case protocol.AskDescription:
		return s.describe()
	case protocol.AskMarshal:
		return s.marshal(request)
	case protocol.AskEquivalent:
		return s.compare(request.Value.Items())
	case protocol.AskLosses:
		return s.losses(request.Value)
	case protocol.AskDecode, protocol.AskEncode:
		return s.convert(request)
	case protocol.AskAbilities:
		return s.declareAbilities()
	case protocol.AskPlay:
		return s.play(request)
	case protocol.AskSave:
		return s.saveState(request), nil
	case protocol.AskSaveAndLoad:
		return s.saveAndLoad(request), nil
	default:
		return s.resave(request), nil
	}
}
