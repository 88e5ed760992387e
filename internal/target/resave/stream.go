package resave

import (
	"bytes"
	"io"
	"sync"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A stream takes what a command prints. It keeps only the ends, but counts a mark in all of it.
type stream struct {
	kept         process.Output
	mark, recent []byte
	marks        int
}

func (s *stream) Write(p []byte) (int, error) {
	if len(s.mark) > 0 {
		s.recent = append(s.recent, p...)
		s.marks += bytes.Count(s.recent, s.mark)
		s.recent = append(s.recent[:0], s.recent[max(0, len(s.recent)-len(s.mark)+1):]...)
	}
	return s.kept.Write(p)
}

type copyBuffer [32 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// ReadFrom spares [io.Copy] a new buffer for each command, most of which print nothing.
func (s *stream) ReadFrom(from io.Reader) (int64, error) {
	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{s}, struct{ io.Reader }{from}, buffer[:])
}
