package gotarget

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

func appendInt(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendFlag(dst []byte, flag bool) []byte {
	if flag {
		return append(dst, 1)
	}
	return append(dst, 0)
}

func appendTexts(dst []byte, texts ...string) []byte {
	for _, text := range texts {
		dst = appendSized(dst, text)
	}
	return dst
}

func appendList[T any](dst []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = appendInt(dst, len(items))
	for _, item := range items {
		dst = appendItem(dst, item)
	}
	return dst
}

func appendOptional[T any](dst []byte, item *T, appendItem func([]byte, T) []byte) []byte {
	dst = appendFlag(dst, item != nil)
	if item != nil {
		dst = appendItem(dst, *item)
	}
	return dst
}

func (p *unpacker) int() int     { return int(p.number()) }
func (p *unpacker) flag() bool   { return p.number() == 1 }
func (p *unpacker) text() string { return string(p.sized()) }

func readList[T any](p *unpacker, readItem func() T) (items []T) {
	for range p.count() {
		items = append(items, readItem())
	}
	return items
}

func readOptional[T any](p *unpacker, readItem func() T) *T {
	if !p.flag() {
		return nil
	}
	return new(readItem())
}

func appendStep(dst []byte, s target.Step) []byte {
	dst = appendTexts(dst, string(s.Op), s.Name, s.Text)
	dst = appendSave(appendInt(appendInt(appendInt(dst, s.Which), s.Amount), s.From), s.Save)
	dst = appendOptional(appendFlag(dst, s.WatchDisk), s.Meanwhile, appendStep)
	return appendFlag(appendList(dst, s.Allowed, appendSized), s.Allowed != nil)
}

func (p *unpacker) step() target.Step {
	s := target.Step{
		Op: target.Op(p.text()), Name: p.text(), Text: p.text(), Which: p.int(), Amount: p.int(), From: p.int(), Save: p.save(),
		WatchDisk: p.flag(), Meanwhile: readOptional(p, p.step), Allowed: readList(p, p.text),
	}
	if p.flag() && s.Allowed == nil {
		s.Allowed = []string{}
	}
	return s
}

func appendResult(dst []byte, r target.Result) []byte {
	dst = appendTexts(appendFlag(appendFlag(dst, r.Refused), r.Recovered), r.Reason, r.Text)
	dst = appendValue(appendSave(appendInt(dst, r.Canaries), r.Saved), r.State)
	dst = appendList(appendList(dst, r.Objects, appendObject), r.Events, appendEvent)
	dst = appendList(appendList(dst, r.Losses, appendSized), r.Touched, appendSized)
	dst = appendList(appendList(dst, r.Validations, appendValidation), r.Restored, appendValue)
	return appendOptional(dst, r.Meanwhile, appendResult)
}

func (p *unpacker) result() target.Result {
	return target.Result{
		Refused: p.flag(), Recovered: p.flag(), Reason: p.text(), Text: p.text(), Canaries: p.int(), Saved: p.save(), State: p.value(),
		Objects: readList(p, p.object), Events: readList(p, p.event), Losses: readList(p, p.text), Touched: readList(p, p.text),
		Validations: readList(p, p.validation), Restored: readList(p, p.value), Meanwhile: readOptional(p, p.result),
	}
}

func appendObject(dst []byte, o target.Object) []byte {
	dst = appendTexts(dst, o.ID, o.Owner, o.GUID, o.Mod, string(o.Detection))
	dst = appendValue(appendValue(appendFlag(appendFlag(dst, o.Placed), o.Unsaved), o.State), o.Transient)
	return appendOptional(dst, o.Revision, func(dst []byte, n int64) []byte { return binary.AppendUvarint(dst, uint64(n)) })
}

func (p *unpacker) object() target.Object {
	return target.Object{
		ID: p.text(), Owner: p.text(), GUID: p.text(), Mod: p.text(), Detection: target.Detection(p.text()),
		Placed: p.flag(), Unsaved: p.flag(), State: p.value(), Transient: p.value(),
		Revision: readOptional(p, func() int64 { return int64(p.number()) }),
	}
}

func appendEvent(dst []byte, e target.Event) []byte {
	return appendTexts(dst, string(e.Phase), e.Subject)
}

func (p *unpacker) event() target.Event {
	return target.Event{Phase: target.Phase(p.text()), Subject: p.text()}
}

func appendValidation(dst []byte, v target.Validation) []byte {
	var counts []schema.Member
	for _, list := range slices.Sorted(maps.Keys(v.Counts)) {
		counts = append(counts, schema.Member{Key: list, Value: schema.Int(int64(v.Counts[list]))})
	}
	return appendValue(appendFlag(appendTexts(dst, v.Description, v.EngineVersion), v.Cancel), schema.Object(counts...))
}

func (p *unpacker) validation() target.Validation {
	v := target.Validation{Description: p.text(), EngineVersion: p.text(), Cancel: p.flag(), Counts: map[string]int{}}
	for _, m := range p.value().Members() {
		n, _ := m.Value.Int()
		v.Counts[m.Key] = int(n)
	}
	return v
}
