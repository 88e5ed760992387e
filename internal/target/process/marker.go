package process

import (
	"bufio"
	"bytes"
	"io"
)

// SkipTo reads past the next marker, and passes all that comes before it to noise.
func SkipTo(from *bufio.Reader, marker string, noise io.Writer) error {
	for {
		next, err := from.Peek(len(marker))
		if string(next) == marker {
			_, err = from.Discard(len(marker))
			return err
		}
		if err != nil {
			_, _ = noise.Write(next)
			return err
		}
		next, _ = from.Peek(from.Buffered())
		if i := bytes.IndexByte(next[1:], marker[0]); i >= 0 {
			next = next[:i+1]
		}
		_, _ = noise.Write(next)
		_, _ = from.Discard(len(next))
	}
}
