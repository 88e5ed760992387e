package gotypes

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/schema"
)

const tagKey = "compat"

// A clause is one word of a compat tag, with what follows its equals sign.
type clause struct {
	word, text string
	hasText    bool
}

// The words of a tag, by whether each needs a value. Only "default" goes either way.
var (
	flagWords  = []string{"volatile", "id", "set", "nonfinite", "stamp", "required", transientWord}
	valueWords = []string{
		"min", "max", "const", "values", "seen", "default", "was", "from", "ref", "enum",
		"replaced", "slots", "key", "length", "dropped", "droppedTypes", "wire",
		"is", "check", "in", "none", "content", "file", "format",
	}
)

// split cuts text at each separator that stands outside brackets and quotes.
func split(text string, separator rune) []string {
	var parts []string
	var quote rune
	var escaped bool
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case quote != 0:
			if c == quote && !escaped {
				quote = 0
			}
			escaped = c == '\\' && !escaped
		case (c == '"' || c == '\'') && strings.ContainsRune(text[i+1:], c):
			quote = c
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func parseTag(tag string) ([]clause, error) {
	var clauses []clause
	for _, part := range split(tag, ',') {
		word, text, hasText := strings.Cut(part, "=")
		c := clause{strings.TrimSpace(word), strings.TrimSpace(text), hasText}
		word = c.lastWord()
		switch {
		case part == "":
			continue
		case strings.HasPrefix(c.word+".", entriesPrefix):
			if !slices.Contains(entriesWords, c.word) || c.text == "" {
				return nil, fmt.Errorf("%s must be one of %s, with a value", c.word, strings.Join(entriesWords, ", "))
			}
		case slices.Contains(flagWords, word) && hasText:
			return nil, fmt.Errorf("%s takes no value", word)
		case slices.Contains(valueWords, word) && !hasText && word != "default":
			return nil, fmt.Errorf("%s needs a value, as in %s=VALUE", word, word)
		case !slices.Contains(flagWords, word) && !slices.Contains(valueWords, word):
			return nil, fmt.Errorf("unknown word %q%s", word, suggest.Hint(word, slices.Concat(flagWords, valueWords)))
		}
		clauses = append(clauses, c)
	}
	// Values are read as the type that the other words make.
	slices.SortStableFunc(clauses, func(a, b clause) int { return a.order() - b.order() })
	return clauses, nil
}

func (c clause) order() int {
	return slices.Index([]string{"replaced", "min", "max", "const", "values", "seen", "default", "in", "none"}, c.lastWord())
}

// lastWord is the word without any "items." or "keys." before it.
func (c clause) lastWord() string { return c.word[strings.LastIndex(c.word, ".")+1:] }

// applyTag applies a field's refs, which wait until every struct has its id, or all its other clauses.
func (b *builder) applyTag(owner *codec, f *field, refs bool) {
	if owner.byHand {
		return
	}
	clauses, err := parseTag(f.member.Tag.Get(tagKey))
	for i := 0; i < len(clauses) && err == nil; i++ {
		if slices.Contains([]string{"ref", "in", "none"}, clauses[i].lastWord()) == refs {
			err = b.applyClause(owner, f, clauses[i])
		}
	}
	if err == nil {
		return
	}
	where := f.member.origin().String()
	if pos := b.model.locator.find(f.member.origin()); pos.File != "" {
		where = pos.String() + ": " + where
	}
	b.fail(fmt.Errorf("%s: compat tag: %w", where, err))
}

func (b *builder) applyClause(owner *codec, f *field, c clause) (err error) {
	switch attribute := textAttribute(f.Field, c); {
	case c.word == "dropped":
		owner.typ.Dropped = append(owner.typ.Dropped, split(c.text, '|')...)
	case f.codec == nil && c.word == "content":
		owner.typ.Content = c.text
	case f.codec == nil:
		return errors.New("a blank field takes only dropped and content")
	case attribute != nil && *attribute != "":
		return fmt.Errorf("%s is given twice", c.word)
	case attribute != nil:
		*attribute = c.text
	case c.word == entriesPrefix+"dropped":
		f.Entries.Dropped = append(f.Entries.Dropped, split(c.text, '|')...)
	case c.word == transientWord:
		return errors.New("transient takes the field out of the save, so it stands alone")
	case c.word == "volatile":
		f.Volatile = true
	case c.word == "id":
		f.ID = true
		if !f.Type.Kind.IsInteger() && f.Type.Kind != schema.KindString {
			return fmt.Errorf("an id must be an integer or a string, and this is %s", f.Type)
		}
	case c.word == "stamp":
		b.markStamp(f)
	case c.word == "default" && !c.hasText:
		f.Default = f.zero()
	case c.word == "default":
		f.Default, err = parseValue(c.text, f.Type, f.member.Type)
	default:
		f.Type, err = b.narrow(f, f.Type, c)
	}
	return err
}

func (b *builder) asRef(t *schema.Type, name string) error {
	targets := map[string]*schema.Type{}
	for _, c := range b.model.structs {
		targets[c.typ.Name] = c.typ
		if targets[c.goType.Name()] == nil {
			targets[c.goType.Name()] = c.typ
		}
	}
	switch target := targets[name]; {
	case target == nil:
		return fmt.Errorf("ref: the save has no struct %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(targets))))
	case target.IDField() == nil:
		return fmt.Errorf(`ref: no field of %s has the tag compat:"id"`, name)
	case target.IDField().Type.Kind.IsInteger() != t.Kind.IsInteger():
		return fmt.Errorf("ref: this is %s, and the id of %s is %s", t.Kind, name, target.IDField().Type)
	default:
		*t = schema.Type{Kind: schema.KindRef, Elem: target, Wire: t.Wire}
		return nil
	}
}

const entriesPrefix = "entries."

var (
	entriesWords = []string{"entries.where", "entries.key", "entries.value", "entries.merge", "entries.dropped"}
	// readsTheSave tells a bound that is an expression from one that is a number.
	readsTheSave = regexp.MustCompile(`\b(self|root|all|highest)\b`)
)

// textAttribute returns where a field keeps the text of a clause, or nil if the clause is of another sort.
// The schema's parser checks the text, and its errors are traced back to the tag.
func textAttribute(f *schema.Field, c clause) *string {
	attributes := map[string]*string{"was": &f.Was, "from": &f.From, "is": &f.Is, "check": &f.Check, "file": &f.File, "format": &f.Format}
	if readsTheSave.MatchString(c.text) {
		attributes["min"], attributes["max"] = &f.AtLeast, &f.AtMost
	}
	if strings.HasPrefix(c.word, entriesPrefix) {
		if f.Entries == nil {
			f.Entries = &schema.Entries{}
		}
		e := f.Entries
		attributes = map[string]*string{"entries.where": &e.Where, "entries.key": &e.Key, "entries.value": &e.Value, "entries.merge": &e.Merge}
	}
	return attributes[c.word]
}

func (b *builder) markStamp(f *field) {
	schema.EachPlace(b.model.Schema.Root, func(pattern string, other *schema.Field) {
		if other == f.Field && !slices.Contains(b.model.Stamps, pattern) {
			b.model.Stamps = append(b.model.Stamps, pattern)
		}
	})
}

// structTags is the notation of a Go game, whose schema is in its tags and whose identities are in Game.Identities.
type structTags struct{}

func (structTags) Attribute(name, value string) string {
	return compatTag(name + "=" + strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`))
}

func (structTags) Replaced(old, new string) string { return compatTag("replaced=" + old + ":" + new) }
func (structTags) Volatile() string                { return compatTag("volatile") }
func (structTags) ItemKey(field string) string     { return compatTag("key=" + field) }
func (structTags) Set(*schema.Type) string         { return compatTag("set") }
func (structTags) LeaveOut() string                { return "tag it `" + compatTag("-") + "`" }
func (structTags) IdentityGone() string            { return "Gone" }

func (structTags) Dropped(field string) string {
	return "a field _ struct{} `" + compatTag("dropped="+field) + "`"
}

func (structTags) AfterRename() string {
	return "; a field that is kept only for that takes the tag `" + compatTag("-") + "`"
}

func (structTags) IdentityWas(earlier string) string {
	if earlier == "" {
		return "Was"
	}
	return "a Was that lists " + earlier
}

// IdentityPosition gives none, as the line of a Go value is not known and a frozen schema is not the user's to edit.
func (structTags) IdentityPosition(schema.Position) schema.Position { return schema.Position{} }

func compatTag(content string) string { return `compat:"` + content + `"` }
