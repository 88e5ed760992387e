package serve

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A message is a verb with named fields. A name repeats to make a list.
type message struct {
	verb   string
	fields []field
}

type field struct {
	name string
	data []byte
}

func (m *message) add(name string, data []byte) *message {
	m.fields = append(m.fields, field{name, data})
	return m
}

func (m *message) addText(name, text string) *message { return m.add(name, []byte(text)) }

func (m *message) has(name string) bool {
	return slices.ContainsFunc(m.fields, func(f field) bool { return f.name == name })
}

func (m *message) contents(name string) (all [][]byte) {
	for _, f := range m.fields {
		if f.name == name {
			all = append(all, f.data)
		}
	}
	return all
}

func (m *message) texts(name string) (all []string) {
	for _, data := range m.contents(name) {
		all = append(all, string(data))
	}
	return all
}

func (m *message) text(name string) string {
	if all := m.contents(name); all != nil {
		return string(all[0])
	}
	return ""
}

func (m *message) number(name string) int {
	n, _ := strconv.Atoi(m.text(name))
	return n
}

func (m *message) size() (size int) {
	for _, f := range m.fields {
		size += len(f.data)
	}
	return size
}

func (m *message) appendTo(dst []byte, marker string) []byte {
	dst = append(append(dst, marker...), m.verb...)
	for _, f := range m.fields {
		dst = fmt.Appendf(dst, " %s=%d", f.name, len(f.data))
	}
	dst = append(dst, '\n')
	for _, f := range m.fields {
		dst = append(dst, f.data...)
	}
	return dst
}

// errGarbled marks what is not the protocol, as against a game that has stopped.
var errGarbled = errors.New("the adapter's message is garbled")

const (
	longestHeader = 4 << 20
	largestField  = 1 << 30
)

// readMessage passes all that comes before the marker to noise.
func readMessage(from *bufio.Reader, marker string, noise io.Writer) (*message, error) {
	if err := process.SkipTo(from, marker, noise); err != nil {
		return nil, err
	}
	header, err := readHeader(from)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(header)
	if len(words) == 0 {
		return nil, fmt.Errorf("%w: its first line has no verb", errGarbled)
	}
	m := &message{verb: words[0]}
	for _, word := range words[1:] {
		name, digits, _ := strings.Cut(word, "=")
		size, err := strconv.Atoi(digits)
		if err != nil || size < 0 || size > largestField {
			return nil, fmt.Errorf("%w: %.40q is not NAME=LENGTH", errGarbled, word)
		}
		// The buffer grows with what arrives, and not with what is promised.
		data := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
		if _, err := io.CopyN(data, from, int64(size)); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		m.add(name, data.Bytes())
	}
	return m, nil
}

func readHeader(from *bufio.Reader) (string, error) {
	var line []byte
	for len(line) < longestHeader {
		part, err := from.ReadSlice('\n')
		line = append(line, part...)
		if err == nil {
			return string(line), nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return "", io.ErrUnexpectedEOF
		}
	}
	return "", fmt.Errorf("%w: its first line has no end", errGarbled)
}

// protocolVersion changes only if an adapter that is written for it would stop working. New verbs and fields need no new one.
const protocolVersion = 1

// The verbs that are not a script's.
const (
	verbResave = "resave"
	verbWrite  = "write"
)

// A hello is what a game says that it can do.
type hello struct {
	verbs     []string
	faults    []string
	abilities target.Abilities
}

func (h *hello) can(verbs ...string) bool {
	return !slices.ContainsFunc(verbs, func(verb string) bool { return !slices.Contains(h.verbs, verb) })
}

// scriptOps are those that a game offers by a verb of the same name.
var scriptOps = []target.Op{
	target.OpAct, target.OpSaveChanges, target.OpMark, target.OpPrescan, target.OpValidator, target.OpBeginSave, target.OpFinishSave,
	target.OpDisableMod, target.OpRegisterMod, target.OpFindItem,
	target.OpCapture, target.OpApply, target.OpCaptureByGUID, target.OpApplyByGUID, target.OpSelfCheck,
}

// Verbs returns every verb that a game can offer.
func Verbs() []string {
	verbs := []string{verbResave, verbWrite, verbDecode, verbEncode, verbCoverage}
	for _, op := range slices.Concat(basicOps, scriptOps) {
		verbs = append(verbs, string(op))
	}
	return verbs
}

var basicOps = []target.Op{target.OpStart, target.OpLoad, target.OpSave, target.OpLook}

func readHello(m *message) (*hello, error) {
	switch version := m.number("protocol"); {
	case m.verb != "hello":
		return nil, fmt.Errorf("its first message is %.40q, and not hello", m.verb)
	case version < 1:
		return nil, errors.New("its hello has no protocol field")
	case version > protocolVersion:
		return nil, fmt.Errorf("its adapter speaks protocol %d, and this compatcheck only %d; install a newer compatcheck", version, protocolVersion)
	}
	h := &hello{verbs: m.texts("verb"), faults: m.texts("fault")}
	if !h.can(verbResave) && !h.can("load", "save") {
		return nil, fmt.Errorf("its hello offers %q; a game has to offer resave, or both load and save", h.verbs)
	}
	h.abilities = target.Abilities{State: h.can(verbWrite), LongLived: true, Points: h.can(verbCoverage), Lines: h.can(verbCoverage), Canary: m.texts("canary")}
	if !h.can("start", "load", "save") {
		return h, nil // it runs no scripts
	}
	a, reports := &h.abilities, m.texts("reports")
	a.Ops = slices.Clone(basicOps)
	for _, op := range scriptOps {
		if h.can(string(op)) && (op != target.OpAct || m.has("action")) {
			a.Ops = append(a.Ops, op)
		}
	}
	if a.Can(target.OpAct) {
		a.Actions = slices.Compact(slices.Sorted(slices.Values(m.texts("action"))))
	}
	a.Objects = h.can("look") && slices.Contains(reports, "objects")
	a.Events, a.RestoreEvent, a.Losses = slices.Contains(reports, "events"), slices.Contains(reports, "restored"), slices.Contains(reports, "losses")
	a.EntryLength, a.EntryDepth, a.Items = m.number("entry-length"), m.number("entry-depth"), m.texts("item")
	return h, nil
}

// The optional abilities of a served game.
var _ interface {
	target.Adviser
	target.Connection
	target.LineCounter
} = (*Target)(nil)

// HowToAdd names the adapter's hooks, which are called as a Go game's fields are.
func (t *Target) HowToAdd(hooks string, ops ...target.Op) string {
	if slices.Contains(ops, target.OpSaveToDisk) {
		return "" // the protocol has no way to fill a disk
	}
	hooks = strings.NewReplacer("Live.", "", "Game.", "").Replace(hooks)
	if !t.Abilities().Can(target.OpStart) {
		hooks = "Start, Load and Save, with " + hooks
	}
	return "it needs the adapter to give " + hooks
}

// HowToRefuse says how a game with an adapter refuses a save.
func (*Target) HowToRefuse() string {
	return "check the save, or catch what the loader throws, and call the adapter's Refuse; or name the exception in RefuseOn"
}

// Transport names what the game is spoken to over.
func (t *Target) Transport() string { return t.transport }

// Doubts names the verbs that the adapter offers and is never asked for.
func (t *Target) Doubts() (doubts []string) {
	standAlone := []string{verbResave, verbWrite, verbDecode, verbEncode, verbCoverage, string(target.OpStart), string(target.OpLoad), string(target.OpSave)}
	for _, verb := range t.hello.verbs {
		switch {
		case !slices.Contains(Verbs(), verb):
			doubts = append(doubts, fmt.Sprintf("The adapter offers %q, which this compatcheck does not know%s", verb, cmp.Or(suggest.Hint(verb, Verbs()), ".")))
		case !slices.Contains(standAlone, verb) && !t.Abilities().Can(target.Op(verb)):
			doubts = append(doubts, fmt.Sprintf("The adapter offers %q, which is used only with start, load and save.", verb))
		}
	}
	return doubts
}
