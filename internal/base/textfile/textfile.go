// Package textfile reads text as people keep it and writes files safely.
package textfile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"time"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 drops a byte-order mark, and converts the UTF-16 that one announces.
// Other bytes come back as they are, with no copy.
func UTF8(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Write replaces a file in one step, and makes its folder if need be.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		return replace(linked, data)
	}
	if err := replace(path, data); err != nil {
		return err
	}
	// A new file would keep the private mode of the temporary one.
	return os.Chmod(path, 0o644)
}

var pause = time.Sleep

// replace tries for a few seconds on Windows, which replaces no file that is open. A virus scanner opens each new one.
func replace(path string, data []byte) error {
	for wait := 10 * time.Millisecond; ; wait *= 2 {
		err := atomic.WriteFile(path, bytes.NewReader(data))
		if err == nil || runtime.GOOS != "windows" || wait > 2*time.Second {
			return err
		}
		pause(wait)
	}
}

// Head returns enough of a file's start, in UTF-8, to tell its format by. What is not text gives nothing.
func Head(data []byte) []byte {
	const enough = 512
	head, _ := UTF8(data[:min(len(data), enough)])
	return head
}

// IsControl reports whether a character is one that plain text lacks: any below a space but a tab and the ends of lines.
func IsControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// IsText reports whether a whole file is UTF-8 with none of the low bytes that binary data is full of.
func IsText(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool { return r < '\t' })
}
