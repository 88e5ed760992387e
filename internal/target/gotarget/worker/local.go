package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// A Local is a worker in this very process. It serves one request at a time.
// A hang or a runaway allocation ends the process, as it would any worker's.
type Local struct {
	server  *server
	pipe    bytes.Buffer
	reader  *bufio.Reader
	request []byte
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
	l.request = request.AppendTo(l.request[:0], l.server.marker)
	l.pipe.Write(l.request)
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
