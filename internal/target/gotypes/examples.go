package gotypes

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	gobformat "github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/schema"
)

// A leaf converts a type's values through the methods by which it writes and reads itself.
type leaf struct {
	*codec
	method *method
	// stream is the type of what the method writes, if that is a gob stream. Its
	// bytes differ from one process to the next, so only its value can be compared.
	stream *schema.Type
	// unreadable holds the examples that the type does not read back as it wrote them.
	unreadable map[string]reflect.Value
}

// An example is a Go value with what it writes.
type example struct {
	source  reflect.Value
	written schema.Value
	loads   bool // the type reads it
	stable  bool // and then writes the same again
}

// byExamples describes a type by what it writes for values that the game could hold.
func (b *builder) byExamples(c *codec, m *method) {
	l := &leaf{codec: c, method: m, unreadable: map[string]reflect.Value{}}
	*c.typ = schema.Type{Kind: m.kind, Name: c.typ.Name}
	c.byHand, c.fields, c.toGo, c.fromGo = true, nil, l.setFrom, l.readFrom
	if c.goType.Name() != "" {
		b.name(c)
	}
	sources := b.sources(c)
	if b.rules.Encoder == Gob {
		l.findStream(sources)
		AddWord(c.typ, m.gobWord)
	}
	examples := l.try(sources)
	switch zero := reflect.Zero(c.goType); {
	case c.generator != nil:
	case zero.CanInt() || zero.CanUint():
		examples = namedNumbers(examples)
		if l.asEnum(examples) {
			return
		}
	default:
		examples = likely(examples)
	}
	l.keep(examples)
	if c.generator == nil {
		b.note("%s writes itself with %s, so only a few guessed values of it are tested: give it an entry in Game.Generators",
			c.goType, m.write)
	}
}

// allowNonFinite gives a float that writes itself what it writes for NaN and the infinities as further examples.
func (b *builder) allowNonFinite(t *schema.Type, goType reflect.Type) error {
	t.NonFinite = t.Kind.IsFloat()
	if t.NonFinite {
		return nil
	}
	for !b.codec(goType).byHand && slices.Contains(containerKinds, goType.Kind()) {
		goType = goType.Elem()
	}
	x := reflect.New(goType).Elem()
	if !x.CanFloat() || !b.codec(goType).byHand {
		return fmt.Errorf("nonfinite does not apply to %s; to test such values of it, give it an entry in Game.Generators", goType)
	}
	t.Seen = slices.Clone(t.Seen)
	for _, number := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		x.SetFloat(number)
		if _, err := b.methodOf(goType).marshal(x); err != nil {
			return fmt.Errorf("nonfinite: %s cannot write %v: %w", goType, number, err)
		}
		if written := b.codec(goType).read(x); !slices.ContainsFunc(t.Seen, written.Equal) {
			t.Seen = append(t.Seen, written)
		}
	}
	return nil
}

var containerKinds = []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}

func (b *builder) sources(c *codec) []reflect.Value {
	const draws = 32
	if c.generator == nil {
		return probeValues(c.goType)
	}
	drawn, err := draw(c.generator, c.goType, 1, draws)
	if err != nil {
		b.fail(err)
	}
	return drawn
}

// findStream takes what the method writes for a gob stream if it can be rebuilt from its value.
func (l *leaf) findStream(sources []reflect.Value) {
	for _, x := range slices.Backward(sources) {
		data, err := l.method.marshal(x)
		if err != nil {
			continue
		}
		l.stream, err = gobformat.TypeOf(data)
		if err != nil || !(gobformat.Codec{}).Sniff(data) || !l.try([]reflect.Value{x})[0].loads {
			l.stream = nil
			return
		}
		name := l.typ.Name
		*l.typ = *l.stream
		l.typ.Name = name
		AddWord(l.typ, "stream")
		return
	}
}

func (l *leaf) write(x reflect.Value) (schema.Value, error) {
	data, err := l.method.marshal(x)
	switch {
	case err != nil:
		return schema.Value{}, err
	case l.stream != nil:
		return gobformat.Codec{}.Decode(data, l.stream)
	}
	return l.method.value(data)
}

func (l *leaf) readFrom(src reflect.Value, _ *walk) schema.Value {
	v, err := l.write(src)
	if err != nil {
		return schema.String(fmt.Sprintf("(%s fails: %v)", l.method.write, err))
	}
	return v
}

func (l *leaf) setFrom(v schema.Value, dst reflect.Value) error {
	if source, ok := l.unreadable[v.String()]; ok {
		dst.Set(source)
		return nil
	}
	data, err := l.method.data(v)
	if l.stream != nil {
		data, err = gobformat.Codec{}.Encode(v, l.stream)
	}
	if err != nil {
		return err
	}
	return l.method.unmarshal(data, dst)
}

func (l *leaf) try(sources []reflect.Value) []example {
	var examples []example
	for _, source := range sources {
		written, err := l.write(source)
		if err != nil || (l.method == textMethod && strings.ToValidUTF8(written.Text(), "") != written.Text()) {
			continue
		}
		loaded := reflect.New(l.goType).Elem()
		e := example{source: source, written: written, loads: l.setFrom(written, loaded) == nil}
		e.stable = e.loads && l.readFrom(loaded, nil).Equal(written)
		examples = append(examples, e)
	}
	return examples
}

// namedNumbers keeps the numbers that have names. A name that the type cannot read
// back counts too, as that is a bug to find; "unknown" and "Kind(7)" do not.
func namedNumbers(examples []example) []example {
	uses := map[string]int{}
	for _, e := range examples {
		uses[e.written.Key()]++
	}
	return slices.DeleteFunc(examples, func(e example) bool {
		spellsNumber := strings.Contains(e.written.Text(), readScalar(e.source).String())
		isName := e.written.Text() != "" && uses[e.written.Key()] == 1 && !spellsNumber
		isMadeUp := len(uses) > mostMembers && strings.ContainsAny(e.written.Text(), "0123456789")
		return !e.stable && (!isName || isMadeUp)
	})
}

// likely keeps the guesses that survive a round trip. If only the zero value
// does, the methods are at fault and not the guesses.
func likely(examples []example) []example {
	trusted := slices.ContainsFunc(examples, func(e example) bool { return e.stable && !e.source.IsZero() })
	return slices.DeleteFunc(examples, func(e example) bool { return !e.loads || (trusted && !e.stable) })
}

// mostMembers is the most values that a type may write and still pass for an enum.
const mostMembers = 120

func (l *leaf) asEnum(examples []example) bool {
	names := l.distinct(examples)
	if len(names) == 0 || len(names) > mostMembers || l.method.kind == schema.KindBytes || !all(names, isText) {
		return false
	}
	l.typ.Kind = schema.KindEnum
	for _, name := range names {
		l.typ.Choices = append(l.typ.Choices, schema.Choice{Name: name.Text()})
	}
	return true
}

func isText(v schema.Value) bool { return v.Kind() == schema.StringValue }

// distinct returns what the examples write, each once, and remembers those that cannot be read.
func (l *leaf) distinct(examples []example) []schema.Value {
	var values []schema.Value
	seen := map[string]bool{}
	for _, e := range examples {
		if key := e.written.String(); !seen[key] {
			seen[key], values = true, append(values, e.written)
			if !e.stable {
				l.unreadable[key] = e.source
			}
		}
	}
	return values
}

func (l *leaf) keep(examples []example) {
	const mostSeen = 12
	values := l.distinct(examples)
	if len(values) == 0 {
		values = append(values, l.readFrom(reflect.Zero(l.goType), nil))
		l.unreadable[values[0].String()] = reflect.Zero(l.goType)
	}
	if l.method == jsonMethod && all(values, isText) {
		l.typ.Kind = schema.KindString
	}
	for group := range slices.Chunk(values, (len(values)+mostSeen-1)/mostSeen) {
		l.typ.Seen = append(l.typ.Seen, group[0])
	}
}
