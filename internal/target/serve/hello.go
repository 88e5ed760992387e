package serve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
)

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
	verbs := []string{verbResave, verbWrite}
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
	h.abilities = target.Abilities{State: h.can(verbWrite), LongLived: true, Canary: m.texts("canary")}
	if h.can("start", "load", "save") {
		h.addScripts(m)
	}
	return h, nil
}

func (h *hello) addScripts(m *message) {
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
}
