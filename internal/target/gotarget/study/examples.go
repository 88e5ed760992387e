package study

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// An exampleMaker fills a schema with small, distinct values that any Save
// should take. Edges are for the oracles: here they would only hide the format.
type exampleMaker struct {
	samples map[string][]schema.Value
	stem    string
	count   int
	variant int
	budget  int
	ids     map[*schema.Field]int
	outer   []*schema.Type
}

func (v *View) example(variant int) schema.Value { return v.exampleWith(variant, "s") }

// exampleWith starts every text with the stem.
func (v *View) exampleWith(variant int, stem string) schema.Value {
	const budget = 2000
	m := &exampleMaker{samples: v.Samples, stem: stem, count: variant, variant: variant, budget: budget, ids: map[*schema.Field]int{}}
	return v.Schema.Settle(m.value(v.Schema.Root))
}

func pick[T any](m *exampleMaker, among []T) T { return among[m.count%len(among)] }

func (m *exampleMaker) value(t *schema.Type) schema.Value {
	m.count++
	m.budget--
	switch {
	case t.Const.Exists():
		return t.Const
	case len(m.samples[t.Name]) > 0:
		return pick(m, m.samples[t.Name])
	case len(t.Values)+len(t.Usual()) > 0:
		return pick(m, slices.Concat(t.Values, t.Usual()))
	case slices.Contains(m.outer, t) || m.budget < 0:
		return t.Zero()
	}
	m.outer = append(m.outer, t)
	defer func() { m.outer = m.outer[:len(m.outer)-1] }()
	switch t.Kind {
	case schema.KindOptional:
		return m.value(t.Elem)
	case schema.KindStruct:
		return m.structure(t)
	case schema.KindUnion:
		return m.arm(t, m.variant)
	case schema.KindList, schema.KindSet, schema.KindSlots, schema.KindMap:
		return m.container(t)
	case schema.KindRef:
		return identity(t.Elem.IDField().Type, 1)
	default:
		return m.leaf(t)
	}
}

func (m *exampleMaker) arm(union *schema.Type, index int) schema.Value {
	arm := &union.Choices[index%len(union.Choices)]
	return union.Wrap(arm, m.value(arm.Type))
}

func (m *exampleMaker) structure(t *schema.Type) schema.Value {
	members := make([]schema.Member, len(t.Fields))
	for i, f := range t.Fields {
		members[i] = schema.Member{Key: f.Name, Value: m.value(f.Type)}
		if f.ID {
			m.ids[f]++
			members[i].Value = identity(f.Type, m.ids[f])
		}
	}
	return schema.Object(members...)
}

func identity(t *schema.Type, n int) schema.Value {
	if t.Kind == schema.KindString {
		return schema.String("id" + strconv.Itoa(n))
	}
	return schema.Int(int64(n))
}

// container holds one item, or one of each arm, if its length is free.
func (m *exampleMaker) container(t *schema.Type) schema.Value {
	length := 1
	if t.Elem.Kind == schema.KindUnion && t.Kind == schema.KindList {
		length = len(t.Elem.Choices)
	}
	length = lengthWithin(t, length)
	if t.Kind == schema.KindSlots {
		length = len(t.SlotNames)
	}
	var items []schema.Value
	var members []schema.Member
	for i := range length {
		switch {
		case t.Kind == schema.KindMap:
			members = append(members, schema.Member{Key: m.value(t.Key).Key(), Value: m.value(t.Elem)})
		case t.Elem.Kind == schema.KindUnion && !slices.Contains(m.outer, t.Elem):
			items = append(items, m.arm(t.Elem, m.variant+i))
		default:
			items = append(items, m.value(t.Elem))
		}
	}
	if t.Kind == schema.KindMap {
		return schema.Object(members...)
	}
	return schema.List(items...)
}

func lengthWithin(t *schema.Type, length int) int {
	if t.Length == nil {
		return length
	}
	return min(max(length, t.Length.Min), t.Length.Max)
}

func (m *exampleMaker) leaf(t *schema.Type) schema.Value {
	const largest = 97
	text := m.stem + strconv.Itoa(m.count)
	length := lengthWithin(t, len(text))
	text = (text + strings.Repeat("x", length))[:length]
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(true)
	case schema.KindString, schema.KindAny:
		return schema.String(text)
	case schema.KindBytes:
		return schema.String(base64.StdEncoding.EncodeToString([]byte(text)))
	case schema.KindTime:
		return schema.String(time.Date(2001, time.February, m.count, 4, 5, 6, 0, time.UTC).Format(time.RFC3339))
	case schema.KindEnum:
		return t.Stored(new(pick(m, t.Choices)))
	}
	low, high := t.Bounds()
	number := schema.Int(int64(1 + m.count%largest))
	for _, candidate := range []schema.Value{number, high} {
		isSmall := t.Max.Exists() || candidate.Equal(number)
		if isSmall && (&schema.Schema{Root: t}).Validate(candidate) == nil {
			return candidate
		}
	}
	return low
}

// An exampleSave is a state with what Save wrote for it.
type exampleSave struct {
	state schema.Value
	saved formats.Save
}

// saveExamples saves two examples and the zero value. It is a mismatch if Save takes none.
// A save that is broken where others are whole is a bug for the oracles, so another example stands in for it.
func (v *View) saveExamples(ctx context.Context) ([]exampleSave, error) {
	var whole, broken []exampleSave
	var reason string
	for variant, examples := 0, 2; variant <= examples; variant++ {
		state := v.Schema.Root.Zero()
		if variant < examples {
			state = v.example(variant)
		}
		outcome, err := v.run(ctx, target.Request{State: state})
		if err != nil {
			return nil, err
		}
		reason = outcome.Reason
		if outcome.State.Exists() {
			state = outcome.State // with its links
		}
		switch {
		case outcome.Status == target.Hung:
			examples = 0
		case outcome.Status != target.Loaded:
		case v.frame.isBroken(outcome.Saved):
			broken = append(broken, exampleSave{state, outcome.Saved})
			examples = min(examples+1, mostExamples)
		default:
			whole = append(whole, exampleSave{state, outcome.Saved})
		}
	}
	switch {
	case len(whole) > 0:
		return whole, nil
	case len(broken) > 0:
		return broken, nil
	}
	return nil, mismatchf("Save failed on every example (%s)", reason)
}

const mostExamples = 8

// isBroken reports whether a save starts as the frame does, and yet is not the JSON or gob that it should be.
func (f *frame) isBroken(saved formats.Save) bool {
	isReadable := f.isJSONOrGob() && f.converted == "" && !saved.IsFolder()
	if !isReadable || !bytes.HasPrefix(saved.Data(), []byte(f.prefix)) {
		return false
	}
	plain, err := f.peel(saved.Data())
	if err != nil {
		return f.innerPrefix == ""
	}
	_, err = f.decodeAs(innermostName(f.format), plain, nil)
	return err != nil
}

// recognizableSave returns the save if its format shows, or else that of another example whose format does, if there is one.
func (v *View) recognizableSave(ctx context.Context, saved formats.Save) (formats.Save, error) {
	candidate := saved
	for variant := 1; variant <= mostExamples; variant++ {
		if _, written := locate(candidate.Data()); written.Exists() {
			return candidate, nil
		}
		outcome, err := v.run(ctx, target.Request{State: v.example(variant)})
		if err != nil || outcome.Status == target.Hung {
			return saved, err
		}
		candidate = outcome.Saved
	}
	return saved, nil
}

// read decodes what Save wrote, by the format's own account of it.
func (f *frame) read(saves []exampleSave) ([]schema.Value, error) {
	written := make([]schema.Value, len(saves))
	for i, example := range saves {
		if example.saved.IsFolder() {
			written[i] = readFolder(example.saved)
			continue
		}
		plain, err := f.peel(example.saved.Data())
		if err == nil {
			written[i], err = f.decodeAs(innermostName(f.format), plain, nil)
		}
		if err != nil {
			return nil, mismatchf("what Save writes around the %s changes from save to save (%v)", f.format, err)
		}
	}
	return written, nil
}

// readFrame finds the envelope, the headers and the stamp, and returns example saves of the schema that results.
func (v *View) readFrame(ctx context.Context, saves []exampleSave, keepAll bool) ([]exampleSave, error) {
	written, err := v.frame.read(saves)
	if err != nil {
		return nil, err
	}
	plain, _ := v.frame.peel(saves[0].saved.Data())
	v.frame.findEnvelope(saves[0].state, written[0], plain)
	v.addHeaders(written, plain, keepAll)
	return v.settleStamp(ctx, saves[0].state)
}

// framedRoot returns a copy of the root that records the frame as it is so far.
func (v *View) framedRoot() *schema.Type {
	root := *v.Schema.Root
	root.Wire += " " + v.frame.wire()
	return &root
}

// findPrefix takes what Save writes before our own encoding of the same state for a fixed prefix.
func (v *View) findPrefix(saves []exampleSave) {
	for _, example := range saves {
		ours, errEncoding := v.framed().Encode(example.state, v.framedRoot())
		ours, errOurs := v.frame.peel(ours)
		theirs, errTheirs := v.frame.peel(example.saved.Data())
		if prefix, found := bytes.CutSuffix(theirs, ours); found && cmp.Or(errEncoding, errOurs, errTheirs) == nil {
			if strings.Contains(v.frame.format, "+") {
				v.frame.innerPrefix = string(prefix)
			} else {
				v.frame.prefix = string(prefix)
			}
			return
		}
	}
}

// findBase64Style saves states of several lengths, with text whose base64 has the characters in which the styles differ.
func (v *View) findBase64Style(ctx context.Context) error {
	const tries = 16
	for variant := range tries {
		outcome, err := v.run(ctx, target.Request{State: v.exampleWith(variant*variant, strings.Repeat("?", variant))})
		if err != nil || outcome.Status == target.Hung {
			return err
		}
		text := bytes.Join(bytes.Fields(bytes.TrimPrefix(outcome.Saved.Data(), []byte(v.frame.prefix))), nil)
		if bytes.ContainsAny(text, "-_") {
			v.frame.alphabet = "url"
		}
		if len(text)%4 != 0 {
			v.frame.padding = "none"
		}
	}
	return nil
}
