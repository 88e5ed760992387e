package loadrules

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A builder turns a survey into types. The tags give the kinds, and the samples what to generate.
type builder struct {
	*survey
	structs map[*shape]*schema.Type
	natives map[string]*schema.Type
	pooled  map[string][]schema.Value // all values of each native struct
	names   map[string]bool
	// opens is false for a history whose arrays are all bytes.
	opens bool
}

func newBuilder(s *survey, opens bool) *builder {
	b := &builder{survey: s, opens: opens, structs: map[*shape]*schema.Type{}, natives: map[string]*schema.Type{}, pooled: map[string][]schema.Value{}, names: map[string]bool{}}
	for _, owner := range append(s.order, s.root) {
		for _, p := range owner.properties {
			for _, part := range p.parts {
				if part.Type.Name == "Struct" && part.shape == nil {
					b.pooled[part.Layout] = append(b.pooled[part.Layout], part.values...)
				}
			}
		}
	}
	return b
}

var notInName = regexp.MustCompile(`\W+`)

// unusedName starts with a capital, which keeps it apart from the built-in types.
func (b *builder) unusedName(wanted string) string {
	words := strings.Split(wanted, ".")
	base := notInName.ReplaceAllString(strings.Join(words[max(0, len(words)-2):], "_"), "")
	if base == "" || base[0] < 'A' || base[0] > 'Z' {
		base = "F" + base
	}
	name := base
	for n := 2; b.names[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	b.names[name] = true
	return name
}

func anything() *schema.Type { return &schema.Type{Kind: schema.KindAny} }

func (b *builder) structOf(s *shape) *schema.Type {
	if t := b.structs[s]; t != nil {
		return t
	}
	t := &schema.Type{Kind: schema.KindStruct, Name: b.unusedName(s.name)}
	b.structs[s] = t
	for _, p := range s.properties {
		if earlier := t.Field(p.key); earlier != nil {
			earlier.Type = anything()
			continue
		}
		f := &schema.Field{Name: p.key, Omittable: true}
		t.Fields = append(t.Fields, f)
		if s.mayMixClasses && len(s.byFold[p.fold]) > 1 {
			f.Type = anything() // which type gets the plain key depends on the object that comes first
			continue
		}
		f.Type = b.typeOf(p)
		if f.Type.Kind == schema.KindList && s.runsInParallel(p) {
			lengths := p.lengths()
			f.Type.SeenLength = &schema.Range{Min: slices.Min(lengths), Max: slices.Max(lengths)}
		}
	}
	return t
}

func (p *property) lengths() []int {
	lengths := make([]int, len(p.values))
	for i, v := range p.values {
		lengths[i] = len(v.Items())
	}
	return lengths
}

// runsInParallel reports whether another array is always as long, so that a game may index one by the other.
func (s *shape) runsInParallel(p *property) bool {
	lengths := p.lengths()
	return slices.Max(lengths) > 0 && slices.ContainsFunc(s.properties, func(other *property) bool {
		return other != p && other.tag.Type.Name == "Array" && slices.Equal(other.lengths(), lengths)
	})
}

// isPairs reports whether a property is a map that is shown as a list of {key, value}.
func (p *property) isPairs() bool {
	return p.tag.Type.Name == "Map" && !unreal.HasTextKeys(p.parts[0].Codec)
}

func (b *builder) typeOf(p *property) *schema.Type {
	first := p.parts[0]
	// An empty container does not show the layout of a struct or byte that its tag leaves open.
	isOpen := slices.ContainsFunc(p.parts, func(part *part) bool {
		return len(part.values) == 0 && len(part.Type.Args) == 0 && (part.Type.Name == "Struct" || part.Type.Name == "Byte")
	})
	holds := func(kind schema.ValueKind) bool {
		return !slices.ContainsFunc(p.values, func(v schema.Value) bool { return v.Kind() != kind && !unreal.IsEmpty(v) })
	}
	switch kind := p.tag.Type.Name; {
	case p.irregular:
	case p.content != nil && b.opens:
		return b.typeOfContent(p.tag.Name, p.content)
	case p.content != nil:
		return unvariedBytes()
	case p.isByteArray() && holds(schema.StringValue) && slices.ContainsFunc(p.values, func(v schema.Value) bool { return !unreal.IsEmpty(v) }):
		return unvariedBytes()
	case isOpen || (kind == "Array" && !holds(schema.ListValue)):
	case kind == "Array":
		return &schema.Type{Kind: schema.KindList, Elem: b.typeOfPart(first)}
	case kind == "Set":
		return &schema.Type{Kind: schema.KindSet, Elem: b.typeOfPart(first)}
	case p.isPairs() && holds(schema.ListValue):
		entry := []*schema.Field{{Name: "key", Type: b.typeOfPart(first)}, {Name: "value", Type: b.typeOfPart(p.parts[1])}}
		return &schema.Type{Kind: schema.KindList, ItemKey: []string{"key"}, Elem: &schema.Type{Kind: schema.KindStruct, Name: b.unusedName(p.key + "Entry"), Fields: entry}}
	case kind == "Map" && !p.isPairs() && holds(schema.ObjectValue):
		return &schema.Type{Kind: schema.KindMap, Key: &schema.Type{Kind: first.Codec.Type.Kind}, Elem: b.typeOfPart(p.parts[1])}
	case kind == "Optional":
		return &schema.Type{Kind: schema.KindOptional, Elem: b.typeOfPart(first)}
	case kind != "Map":
		return b.typeOfPart(first)
	}
	return anything()
}

func (b *builder) typeOfPart(p *part) *schema.Type {
	switch {
	case p.shape != nil:
		return b.structOf(p.shape)
	case p.Type.Name == "Struct" && p.Codec.Describe().Kind == schema.KindStruct:
		if b.natives[p.Layout] == nil {
			b.natives[p.Layout] = sampled(p.Codec.Type, b.pooled[p.Layout], !b.doubles)
			b.natives[p.Layout].Name = b.unusedName(p.Layout)
		}
		return b.natives[p.Layout]
	case p.kind() == "Enum" && len(p.values) > 0 && !slices.ContainsFunc(p.values, func(v schema.Value) bool { return v.Text() == "" }):
		return enumOf(p.enumerators())
	}
	t := sampled(p.Codec.Describe(), p.values, false)
	if record := cmp.Or(t.Elem, t); record.Kind == schema.KindStruct {
		record.Name = b.unusedName(p.Type.Name)
	}
	return t
}

func enumOf(names []string) *schema.Type {
	t := &schema.Type{Kind: schema.KindEnum, Open: true}
	for i, name := range names {
		t.Choices = append(t.Choices, schema.Choice{Name: name, Number: int64(i)})
	}
	return t
}

// sampled returns a copy of a layout's type that generates only the values seen. Single makes a vector's floats 32 bits wide.
func sampled(layout *schema.Type, values []schema.Value, single bool) *schema.Type {
	t := &schema.Type{Kind: layout.Kind}
	switch layout.Kind {
	case schema.KindAny, schema.KindBool:
	case schema.KindStruct:
		for _, f := range layout.Fields {
			members := make([]schema.Value, len(values))
			for i, v := range values {
				members[i] = v.Get(f.Name)
			}
			t.Fields = append(t.Fields, &schema.Field{Name: f.Name, Type: sampled(f.Type, members, single)})
		}
	case schema.KindList:
		var items []schema.Value
		for _, v := range values {
			items = append(items, v.Items()...)
		}
		t.Elem = sampled(layout.Elem, items, single)
	default:
		if slices.ContainsFunc(values, func(v schema.Value) bool { return v.Kind() != values[0].Kind() || v.Kind() == schema.ObjectValue }) {
			return anything()
		}
		if single && t.Kind.IsFloat() && !slices.ContainsFunc(values, needsDouble) {
			t.Kind = schema.KindFloat32
		}
		t.NonFinite, t.Seen = slices.ContainsFunc(values, isNonFinite), examples(values)
	}
	return t
}

func needsDouble(v schema.Value) bool {
	f, _ := v.Float()
	return float64(float32(f)) != f && !math.IsNaN(f)
}

func isNonFinite(v schema.Value) bool {
	f, _ := v.Float()
	return math.IsNaN(f) || math.IsInf(f, 0)
}

// examples picks a few values, with the extremes among them. If all are too long to show, one empty text keeps them from being varied.
func examples(values []schema.Value) []schema.Value {
	const most, longest = 5, 120
	fit := slices.DeleteFunc(slices.Clone(values), func(v schema.Value) bool { return len(v.Text()) > longest || isNonFinite(v) })
	if len(fit) == 0 && len(values) > 0 && values[0].Kind() == schema.StringValue {
		return []schema.Value{schema.String("")}
	}
	slices.SortFunc(fit, func(a, b schema.Value) int {
		x, _ := a.Float()
		y, _ := b.Float()
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a.Text(), b.Text()))
	})
	fit = slices.CompactFunc(fit, schema.Value.Equal)
	if len(fit) <= most {
		return fit
	}
	picked := make([]schema.Value, most)
	for i := range picked {
		picked[i] = fit[i*(len(fit)-1)/(most-1)]
	}
	return picked
}
