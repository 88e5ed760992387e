// Package protocol is what crosses the pipes between a Go target and its workers.
package protocol

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// Version is the text of a worker's [Ready] message. Any change to what crosses the pipe needs a new one.
// No other version is spoken, but Ready must stay readable by all, so that they can tell.
const Version = "4"

// Variable is set in a worker's environment, to the word of its [Marker].
const Variable = "COMPATCHECK_WORKER"

// MarksFlag is followed by an import path in the name of the flag that holds a package's marks, in a build that has them.
// Its text is a byte for each statement, and to set it clears them.
const MarksFlag = "compatcheck.marks."

// Marker returns the bytes that set a worker's messages apart from what the game prints.
func Marker(word string) string { return "\x00" + word }

// A Kind says what a message asks or answers.
type Kind int

// Requests, and then replies.
const (
	AskIntroduction Kind = iota // replied to with an Introduction in data
	AskDescription              // replied to with a Description in data, and its samples in value
	AskSave                     // value is the state, unless text numbers one of the game's own; the reply's is true if that has hidden fields or links
	AskSaveAndLoad              // as AskSave, but the reply is a Saved message; the last has the loaded state, unless it is the same
	AskResave                   // save is the one to load
	AskResaveAfter              // and before is one to go through first
	AskMarshal                  // value has the schema in text
	AskEquivalent               // value is a list of two states
	AskLosses                   // names a state as AskSave does; replied to with its unsaved fields in data
	AskDecode                   // data is for Game.Decode
	AskEncode                   // data is for Game.Encode
	AskAbilities                // replied to with them in data
	AskPlay                     // data is a script, and a true value has the marker printed after each step's log; the last reply's value, if it has one, is the fate of the slot

	Ready
	Saving  // not the last reply: value is the state that was loaded, or the one to be saved if that is not the request's
	Saved   // not the last reply: what AskSave would have ended with
	Stepped // not the last reply: data is the result of a script's step
	Done
	Failed // text says what kept the worker from trying
	Refused
	Recovered
	Crashed
	Hung
	Impossible // the game has no such state

	AskLinks // replied to with those of the usable states in data. It and those below come last, as Ready must keep its number
	AskMarks // save is the one to load; replied to with the marks that the load left in data, in the order of their flags
)

// A Message is a request or a reply.
type Message struct {
	Kind         Kind
	Allowance    time.Duration
	Memory       int64  // the most that a request may add, or 0 for the default; in a reply, the limit that was passed
	InJSON       bool   // saves pass through Game.Decode and Game.Encode
	Rules        string // a Setup as JSON, or "" for those of the request before
	Text         string
	Data         []byte
	Save, Before formats.Save
	Value        schema.Value
}

// Size is the number of bytes in the data and the saves.
func (m *Message) Size() int { return len(m.Data) + m.Save.Size() + m.Before.Size() }

// AppendTo writes m after the marker, which must not repeat its own first byte.
func (m *Message) AppendTo(dst []byte, marker string) []byte {
	dst = append(dst, marker...)
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0) // room for the size
	dst = appendAny(dst, reflect.ValueOf(m).Elem())
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

// Read reads the next message, and passes all that comes before it to noise.
func Read(from *bufio.Reader, marker string, noise io.Writer) (*Message, error) {
	if err := process.SkipTo(from, marker, noise); err != nil {
		return nil, err
	}
	body, err := readBody(from)
	if err != nil {
		return nil, err
	}
	m, err := Decode[Message](body)
	return &m, err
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

// An Introduction is what a worker knows of its game without calling Save or Load.
type Introduction struct {
	Version    string
	Format     string
	HasOptions bool
	Folder     bool
	// OwnStates counts the states that the game makes, of which the first are its Examples.
	OwnStates, Examples int
	DrawsStates         bool           // it has a generator for the saved type
	IsPrivate           bool           // see [gotypes.IsPrivate]
	Converts            bool           // it has Decode and Encode
	Marshal             *gotypes.Rules // nil if the game has no generic encoder
}

// A Setup is all that a worker is told of how to see its game.
type Setup struct {
	gotypes.Rules
	Own gotypes.Own
	// Usable lists the game's own states that it can save.
	Usable []OwnState
	// SavesOnly means that no oracle is shown a state, so that the worker has to compare all of one.
	SavesOnly bool
}

// An OwnState names one as a [target.Request] does.
type OwnState struct {
	Own  int
	Save formats.Save
}

// A Description is the game's type as one encoder's rules see it.
type Description struct {
	Schema     string
	ShowsLinks bool
	Stamps     []string
	Notes      []string
	Positions  map[string]schema.Position
	GobNames   map[string]string
	Identities schema.Identities
}

// Runaway is the reply for a request that took more memory than its limit.
func Runaway(limit int64) *Message {
	return &Message{Kind: Crashed, Text: process.RunawayReason(limit), Memory: limit}
}

// Timeout is the reply for a request that outlasted its allowance.
func Timeout(allowance time.Duration) *Message {
	return &Message{Kind: Hung, Text: fmt.Sprintf("still running after %s", allowance)}
}

// FirstLine cuts what a game said to one short line.
func FirstLine(text string) string {
	const longest = 300
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > longest {
		line = line[:longest] + "…"
	}
	return strings.ToValidUTF8(strings.TrimSpace(line), "")
}

// GoroutineWith returns the first goroutine of a dump whose text holds the clue.
func GoroutineWith(dump, clue string) string {
	for block := range strings.SplitSeq(dump, "\n\n") {
		if strings.Contains(block, clue) {
			return block
		}
	}
	return ""
}
