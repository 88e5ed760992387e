package infer

import (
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
	case p.isStamp && len(values) == 1:
		t.Const = values[0]
	case p.isID:
		t.Seen = examples(own, manyIDs)
	case p.isKey:
		t.Seen = keyExamples(own)
	case t.Kind == schema.KindString && !p.isStamp && looksLikeEnum(p.name, all):
		b.fillEnum(t, p, values)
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
	const mostMembers, repeats = 24, 3
	const longestWord = 32
	isWord := func(v schema.Value) bool {
		return utf8.RuneCountInString(v.Text()) <= longestWord && enumMember.MatchString(v.Text()) && !hexDigits.MatchString(v.Text())
	}
	if textWords.has(singular(lastWord(name))) || !all.every(isWord) {
		return false
	}
	members := len(all.distinct())
	return members >= 2 && members <= mostMembers && (len(all) >= repeats*members || enumWords.has(lastWord(name)))
}

func (b *builder) fillEnum(t *schema.Type, p *place, values []schema.Value) {
	t.Kind, t.Name, t.Open = schema.KindEnum, p.typeName, true
	var earlier, previous, current []string
	for _, s := range p.seen.only(text) {
		if s.version < b.version {
			earlier = append(earlier, s.value.Text())
		}
	}
	for _, v := range values {
		current = append(current, v.Text())
	}
	if b.version > 0 {
		before := builder{series: b.series, version: b.version - 1}
		for _, v := range p.seen.in(before.source(p)).only(text).distinct() {
			previous = append(previous, v.Text())
		}
	}
	renamed := bestPairs(without(previous, current), without(current, earlier), memberScore)
	for _, name := range current {
		choice := schema.Choice{Name: name}
		if from, ok := renamed[name]; ok {
			choice.Note = b.propose(t, from, name)
		}
		t.Choices = append(t.Choices, choice)
	}
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
