package gotarget

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// protocol is the text of a worker's ready message. A worker is built with the game's own release of
// compatcheck, which at an old ref is years behind the command's. So a change to what crosses the pipe
// needs a new number here, and a parent that still speaks the old ones.
const protocol = "1"

type messageKind byte

// Requests, and then replies.
const (
	askIntroduction messageKind = iota // replied to with an introduction in data
	askDescription                     // replied to with a description in data, and its samples in value
	askSave                            // value is the state; the reply's is true if that has hidden fields
	askSaveAndLoad                     // as askSave, but the reply is a saved message; the last has the loaded state, unless it is the same
	askResave                          // save is the one to load
	askResaveAfter                     // and before is one to go through first
	askMarshal                         // value has the schema in text
	askEquivalent                      // value is a list of two states
	askLosses                          // value is the state; replied to with its unsaved fields in data
	askDecode                          // data is for Game.Decode
	askEncode                          // data is for Game.Encode
	askAbilities                       // replied to with them in data
	askPlay                            // data is a script; the last reply's value, if it has one, is the fate of the slot

	ready
	saving  // not the last reply: the load is over, and value is its state
	saved   // not the last reply: what askSave would have ended with
	stepped // not the last reply: data is the result of a script's step
	done
	failed // text says what kept the worker from trying
	refused
	recovered
	crashed
	hung
)

// A message is a request or a reply.
type message struct {
	kind         messageKind
	allowance    time.Duration
	memory       int64  // the most that the request may add, or 0 for the guard's default
	rules        string // gotypes.Rules as JSON
	inJSON       bool   // saves pass through Game.Decode and Game.Encode
	text         string
	data         []byte
	save, before formats.Save
	value        schema.Value
}

func (m *message) size() int { return len(m.data) + m.save.Size() + m.before.Size() }

var errGarbled = errors.New("a worker's message is garbled")

// appendTo writes m after the marker, which must not repeat its own first byte.
func (m *message) appendTo(dst []byte, marker string) []byte {
	dst = append(dst, marker...)
	start := len(dst)
	dst = binary.AppendUvarint(append(dst, 0, 0, 0, 0, byte(m.kind)), uint64(m.allowance))
	dst = appendValue(binary.AppendUvarint(dst, uint64(m.memory)), schema.Bool(m.inJSON))
	dst = appendSized(appendSized(dst, m.rules), m.text)
	dst = appendValue(appendSave(appendSave(appendSized(dst, m.data), m.save), m.before), m.value)
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func appendSave(dst []byte, save formats.Save) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(save)))
	for _, file := range save {
		dst = appendSized(appendSized(dst, file.Name), file.Data)
	}
	return dst
}

func (p *unpacker) save() (save formats.Save) {
	for range p.count() {
		save = append(save, formats.File{Name: string(p.sized()), Data: p.sized()})
	}
	return save
}

// readMessage reads the next message, and passes all that comes before it to noise.
func readMessage(from *bufio.Reader, marker string, noise io.Writer) (*message, error) {
	return new(unpacker).message(from, marker, noise)
}

// message overwrites the value of the message that p read before.
func (p *unpacker) message(from *bufio.Reader, marker string, noise io.Writer) (*message, error) {
	if err := process.SkipTo(from, marker, noise); err != nil {
		return nil, err
	}
	body, err := readBody(from)
	if err != nil {
		return nil, err
	}
	p.rest = body
	p.items.Reuse()
	p.members.Reuse()
	m := &message{kind: messageKind(p.number()), allowance: time.Duration(p.number()), memory: int64(p.number()), inJSON: p.value().Bool()}
	m.rules, m.text, m.data = string(p.sized()), string(p.sized()), p.sized()
	m.save, m.before, m.value = p.save(), p.save(), p.value()
	if p.garbled || len(p.rest) > 0 {
		return nil, errGarbled
	}
	return m, nil
}

func readBody(from *bufio.Reader) ([]byte, error) {
	const trustedSize = 1 << 20
	var head [4]byte
	if _, err := io.ReadFull(from, head[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(head[:])
	if size <= trustedSize {
		body := make([]byte, size)
		_, err := io.ReadFull(from, body)
		return body, err
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, from, int64(size))
	return body.Bytes(), err
}
