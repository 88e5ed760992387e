package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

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
	setup      protocol.Setup
	model      *gotypes.Model
	hasDonors  bool
	drawn      map[reflect.Type][]reflect.Value // from the game's generators, for its descriptions
	rebuilders map[string]*gotypes.Rebuilder
}

func newServer(game Game, word string, out io.Writer) *server {
	s := &server{game: game, marker: protocol.Marker(word), out: out, rebuilders: map[string]*gotypes.Rebuilder{}, drawn: map[reflect.Type][]reflect.Value{}}
	debug.SetMaxStack(maxStack)
	go s.watch()
	return s
}

// CoverDir returns where a test binary that was built with -cover writes its counters as it ends, or "".
func CoverDir() string {
	if option := flag.Lookup("test.gocoverdir"); option != nil {
		return option.Value.String()
	}
	return ""
}

// Serve answers requests for the game until the parent process goes.
// It returns only if there is a [CoverDir], and the test must then end.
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
		if survived := s.serve(request); !survived {
			return
		}
	}
}

// listen reads even while the game is stuck, so that the worker never outlives its parent.
func (s *server) listen(in io.Reader, requests chan<- *protocol.Message) {
	for from := bufio.NewReader(in); ; {
		request, err := protocol.Read(from, s.marker, io.Discard)
		if err != nil && CoverDir() != "" {
			close(requests)
			time.Sleep(time.Second) // for the test to end, unless the game is stuck
		}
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

// serve ends the worker after a panic, which may have left a lock held or a global half written.
func (s *server) serve(request *protocol.Message) (survived bool) {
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
		if CoverDir() == "" {
			exit()
		}
	}()
	s.guard.begin(request)
	answer := s.reply(request)
	reply = cmp.Or(s.guard.checkMemory(), answer)
	s.guard.end()
	return true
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
		return s.describe(request.Allowance)
	case protocol.AskLinks:
		return s.links()
	case protocol.AskMarshal:
		return s.marshal(request)
	case protocol.AskEquivalent:
		return s.compare(request.Value.Items())
	case protocol.AskLosses:
		return s.losses(request)
	case protocol.AskDecode:
		return convertWith(s.game.Decode, request.Data)
	case protocol.AskEncode:
		return convertWith(s.game.Encode, request.Data)
	case protocol.AskAbilities:
		return s.declareAbilities()
	case protocol.AskPlay:
		return s.play(request)
	case protocol.AskMarks:
		return s.marksOfLoad(request), nil
	case protocol.AskSave:
		return s.saveState(request), nil
	case protocol.AskSaveAndLoad:
		return s.saveAndLoad(request), nil
	default:
		return s.resave(request), nil
	}
}

// A request may take this much memory, and more in step with its size.
const (
	baseMemory    = 1 << 30
	memoryPerByte = 256
)

// A guard knows what the request in hand may spend.
type guard struct {
	mutex     sync.Mutex
	busy      bool
	started   time.Time
	allowance time.Duration
	limit     int64
	samples   [3]metrics.Sample
	atStart   usage
}

// usage is the bytes in live or unswept objects, and all that the runtime holds, which still shows a block that was freed at once.
type usage struct{ objects, held int64 }

func (g *guard) usage() usage {
	for i, class := range [...]string{"/memory/classes/heap/objects:bytes", "/memory/classes/total:bytes", "/memory/classes/heap/released:bytes"} {
		g.samples[i].Name = class
	}
	metrics.Read(g.samples[:])
	return usage{int64(g.samples[0].Value.Uint64()), int64(g.samples[1].Value.Uint64() - g.samples[2].Value.Uint64())}
}

func (g *guard) begin(request *protocol.Message) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy, g.started, g.allowance = true, time.Now(), request.Allowance
	g.atStart, g.limit = g.usage(), cmp.Or(request.Memory, baseMemory+memoryPerByte*int64(request.Size()))
}

func (g *guard) end() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.busy = false
}

// checkMemory returns the reply for a request that took too much memory too quickly for watch to see, or nil.
func (g *guard) checkMemory() *protocol.Message {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.overLimit()
}

func (g *guard) overLimit() *protocol.Message {
	now := g.usage()
	added := max(now.objects-g.atStart.objects, now.held-g.atStart.held)
	if added <= g.limit {
		return nil
	}
	return protocol.Runaway(g.limit)
}

// watch ends the process when a request takes too long or too much memory, and says where the game was.
func (s *server) watch() {
	const interval, stackRoom = 20 * time.Millisecond, 1 << 20
	g := &s.guard
	for range time.Tick(interval) {
		g.mutex.Lock()
		var failure *protocol.Message
		switch {
		case !g.busy:
		case time.Since(g.started) > g.allowance:
			failure = protocol.Timeout(g.allowance)
		default:
			failure = g.overLimit()
		}
		if failure != nil {
			stacks := make([]byte, stackRoom)
			failure.Data = stacks[:runtime.Stack(stacks, true)]
			s.send(failure)
			exit()
		}
		g.mutex.Unlock()
	}
}

// A Local is a worker in this very process. It serves one request at a time.
// A hang or a runaway allocation ends the process, as it would any worker's.
type Local struct {
	server *server
	pipe   bytes.Buffer
	reader *bufio.Reader
}

// NewLocal starts to guard this process.
func NewLocal(game Game) *Local {
	l := &Local{}
	l.server = newServer(game, "local", &l.pipe)
	l.reader = bufio.NewReader(&l.pipe)
	return l
}

// Serve answers a request, whose replies then come from [Local.Read].
// Messages are copied as a pipe would, so that the game and the oracles share no memory.
func (l *Local) Serve(request *protocol.Message) error {
	l.server.send(request)
	copied, err := l.Read()
	if err != nil {
		return err
	}
	l.server.send(l.Guarded(copied, func() *protocol.Message { return l.server.reply(copied) }))
	return nil
}

// Read returns the next reply.
func (l *Local) Read() (*protocol.Message, error) {
	return protocol.Read(l.reader, l.server.marker, io.Discard)
}

// Guarded does some work within a request's limits, and turns a panic into a reply.
func (l *Local) Guarded(request *protocol.Message, work func() *protocol.Message) (reply *protocol.Message) {
	l.server.guard.begin(request)
	defer l.server.guard.end()
	defer func() {
		if cause := recover(); cause != nil {
			reply = panicked(cause)
		}
	}()
	reply = work()
	return cmp.Or(l.server.guard.checkMemory(), reply)
}
