package infer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

var (
	enumMember = regexp.MustCompile(`^\pL[\pL\d_-]*$`)
	hexDigits  = regexp.MustCompile(`^[0-9a-fA-F]{6,}$`)
	enumWords  = vocabularyOf("type kind class mode state status difficulty rarity quality gender race faction phase direction facing weather season")
	textWords  = vocabularyOf("name title text label description id uid guid key path file color colour version")
)

func (b *builder) fillScalar(t *schema.Type, p *place, own observations) {
	all := p.seen.only(own.class())
	t.Kind = scalarKind(all)
	if p.isFloat && t.Kind == schema.KindInt64 {
		t.Kind = schema.KindFloat64
	}
	t.NonFinite = all.some(isNonFinite)
	values := own.distinct()
	switch {
	case p.isStamp && len(own.distinctStamps()) == 1:
		t.Const = values[0]
	case p.isID:
		t.Seen = examples(own, manyIDs)
	case p.isKey:
		t.Seen = examples(own, manyKeys)
	case t.Kind == schema.KindString && !p.isStamp && looksLikeEnum(p.name, all):
		b.fillEnum(t, p, own)
	case t.Kind != schema.KindBool || len(values) == 1:
		t.Seen = examples(own, fewValues)
	}
}

// markWholeFloats finds floats that happen to be 0 or 1, where the game is
// known to write 1.0 as 1: a volume of 0 beside one of 0.5 will not stay whole.
func markWholeFloats(root *place) {
	places := root.reachable()
	if slices.ContainsFunc(places, func(p *place) bool { return p.seen.some(isWholeFloat) }) {
		return
	}
	for _, p := range places {
		var floats, others int
		var doubtful []*place
		for _, m := range p.members {
			switch field := m.place.resolved(); {
			case field.seen.some(isFloat):
				floats++
			case field.seen.class() == number && field.seen.every(isZeroOrOne) && !field.isStamp && !field.isKey:
				doubtful = append(doubtful, field)
			case field.seen.class() == number:
				others++
			}
		}
		for _, field := range doubtful {
			field.isFloat = floats > others+len(doubtful)
		}
	}
}

func isFloat(v schema.Value) bool { return v.Kind() == schema.FloatValue }

func isWholeFloat(v schema.Value) bool {
	f, _ := v.Float()
	return isFloat(v) && f == math.Trunc(f) && strings.HasSuffix(v.String(), ".0")
}

func isZeroOrOne(v schema.Value) bool { return v.Equal(schema.Int(0)) || v.Equal(schema.Int(1)) }

func scalarKind(all observations) schema.Kind {
	switch c := all.class(); {
	case c == boolean:
		return schema.KindBool
	case c == text && all.every(isTime):
		return schema.KindTime
	case c == text:
		return schema.KindString
	case all.some(isFloat):
		return schema.KindFloat64
	case all.some(isAboveInt64):
		return schema.KindUint64
	}
	return schema.KindInt64
}

func isTime(v schema.Value) bool {
	_, err := time.Parse(time.RFC3339Nano, v.Text())
	return err == nil
}

func isNonFinite(v schema.Value) bool {
	f, _ := v.Float()
	return math.IsNaN(f) || math.IsInf(f, 0)
}

// looksLikeEnum reports whether the texts are a few words that repeat.
func looksLikeEnum(name string, all observations) bool {
	const mostMembers, repeats, longestWord = 24, 3, 32
	isWord := func(v schema.Value) bool {
		return utf8.RuneCountInString(v.Text()) <= longestWord && enumMember.MatchString(v.Text()) && !hexDigits.MatchString(v.Text())
	}
	if textWords.has(singular(lastWord(name))) || !all.every(isWord) {
		return false
	}
	members := len(all.distinct())
	return members >= 2 && members <= mostMembers && (len(all) >= repeats*members || enumWords.has(lastWord(name)))
}

func (b *builder) fillEnum(t *schema.Type, p *place, own observations) {
	t.Kind, t.Name, t.Open = schema.KindEnum, p.typeName, true
	names := func(seen observations) []string { return mapped(seen.only(text).distinct(), schema.Value.Text) }
	current, earlier := names(own), names(p.seen.where(func(s observation) bool { return s.version < b.version }))
	var previous []string
	if b.version > 0 {
		previous = names(p.seen.in(p.source(b.version - 1)))
	}
	renamed := bestPairs(without(previous, current), without(current, earlier), memberScore)
	for _, name := range current {
		choice := schema.Choice{Name: name}
		if from, ok := renamed[name]; ok && b.guesses {
			choice.Note = b.propose(t, from, name)
		}
		t.Choices = append(t.Choices, choice)
	}
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

const (
	fewValues = 5
	manyKeys  = 48  // keys must differ, so their number bounds a collection's length
	manyIDs   = 400 // all the collections of a struct share its ids
	longText  = 120 // bytes; longer values make a schema hard to read
)

// examples picks up to limit of the values to generate, the extremes among them.
func examples(seen observations, limit int) []schema.Value {
	values := seen.distinct()
	if len(values) == 0 {
		return nil
	}
	bySize := func(a, b schema.Value) int { return cmp.Compare(size(a), size(b)) }
	short := slices.DeleteFunc(slices.Clone(values), func(v schema.Value) bool { return classOf(v) != number && size(v) > longText })
	if len(short) == 0 {
		return []schema.Value{shortened(slices.MinFunc(values, bySize))}
	}
	slices.SortStableFunc(short, bySize)
	if len(short) <= limit {
		return short
	}
	picked := make([]schema.Value, limit)
	for i := range picked {
		picked[i] = short[i*(len(short)-1)/(limit-1)]
	}
	return picked
}

// size orders numbers by value and all else by length.
func size(v schema.Value) float64 {
	if f, ok := v.Float(); ok {
		return f
	}
	return float64(v.Size())
}

const veryLong = 2000 // bytes

// shortened cuts very long text such as a screenshot, to whole groups of base64.
func shortened(v schema.Value) schema.Value { return cutText(v, 64) }

// cutText leaves whole what is not very long, and what a loader may parse, such as JSON inside text.
func cutText(v schema.Value, kept int) schema.Value {
	content := v.Text()
	if len(content) <= max(veryLong, kept) || strings.ContainsAny(content[:1], "{[<") {
		return v
	}
	return schema.String(strings.ToValidUTF8(content[:kept], "")).WithStyle(v.Style())
}

// lengths leaves those of excerpts to [Admit], and is nil if there are no others.
func lengths(containers observations) (span *schema.Range) {
	for _, s := range containers.uncut() {
		span = widened(span, s.value.Len())
	}
	return span
}

func widened(span *schema.Range, length int) *schema.Range {
	if span == nil {
		return &schema.Range{Min: length, Max: length}
	}
	span.Min, span.Max = min(span.Min, length), max(span.Max, length)
	return span
}
