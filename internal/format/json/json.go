package json

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"regexp"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "json".
var Definition = format.Definition{
	Name: "json", Title: "JSON", Extension: ".json", Text: true, ByName: true, HoldsAnyValue: true, StartsClearly: true,
	New:   func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Facts: dialectFacts, Rewrite: rewrite,
	Damage: format.Damage{Flaws: flaws, Pad: pad},
	Graph:  &unity.Graph, Dialects: &unity.Dialects,
}

// Codec is the codec.
type Codec struct {
	Limits  limit.Limits
	dialect unity.Dialect
}

// Like returns the format set to the dialect of a sample file, for types that name none.
func (f Codec) Like(sample []byte) format.Codec {
	if v, _, err := parse(sample, unity.AnyLiberty, f.Limits); err == nil {
		f.dialect = unity.Detect(v)
	}
	return f
}

// Decode is [Parse] with comments, unquoted keys, objects as keys and the serializers' own escapes.
// Given a type it takes those only in a dialect, since from any other game they are damage.
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	v, hasMarks, err := parse(data, unity.AnyLiberty, f.Limits)
	dialect := cmp.Or(unity.Declared(root), f.dialect)
	if err != nil || root == nil || (dialect == unity.Plain && !hasMarks && v.Style()&unity.AnyLiberty == 0) {
		return v, err
	}
	if dialect == unity.Plain {
		dialect = unity.Detect(v.WithStyle(0))
	}
	allowed := dialect.Escapes() | f.dialect.Escapes()
	if dialect == unity.Relaxed || dialect == unity.EasySave || f.dialect != unity.Plain {
		allowed |= unity.NotStrict
	}
	if v.Style()&unity.AnyLiberty&^allowed != 0 {
		v, _, err = parse(data, allowed, f.Limits) // for its account of the first such place
		return v, err
	}
	return dialect.Conform(v, root), nil
}

// Encode writes v with no white space, and given a type, as the type's dialect would.
func (f Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	dialect := cmp.Or(unity.Declared(root), f.dialect)
	if dialect == unity.Plain && unity.IsEasySave(v) {
		dialect = unity.EasySave
	}
	out := layout{isEasySave: dialect == unity.EasySave || (root == nil && isFromEasySave(v))}
	if root == nil {
		return out.append(nil, v), nil
	}
	if dialect == unity.Plain {
		text := v.AppendJSON(nil)
		if !bytes.Contains(text, []byte(`"`+unity.IDKey+`":`)) {
			return text, nil
		}
		if unity.Detect(v) == unity.Newtonsoft { // the only one that minds where metadata stands
			dialect = unity.Newtonsoft
		}
	}
	return out.append(nil, dialect.Spell(v, root)), nil
}

func isFromEasySave(v schema.Value) bool {
	return v.Style()&unity.EasySaveEscapes != 0 || unity.IsEasySave(v)
}

// dialectFacts says nothing of plain JSON.
func dialectFacts(save engine.Save) []schema.Member {
	dialect := unity.Detect(save.Value)
	if dialect == unity.Plain {
		return nil
	}
	return append([]schema.Member{
		{Key: "dialect", Value: schema.String(string(dialect))},
		{Key: "strict_json", Value: schema.Bool(stdjson.Valid(save.Data))},
	}, unity.Census(save.Value)...)
}

// An INI file's "[Section]" must not match, nor a binary file that starts with the number 123, which is "{".
var usualStart = regexp.MustCompile(`^\s*(?:/[/*][^\x00]*?)?(?:` +
	`\{\s*(?:$|["'}/#]|[\w$-]+\s*:|<{7})|` +
	`\[\s*(?:$|["'{\[\]/#]|-?\d[\d.eE+-]*\s*(?:,|$|\]\s*$)|(?:true|false|null|NaN|nan|-?Infinity|-?inf)\b|<{7}))`)

// TOML may start with "[[items]]", on a line before others.
var tableArray = regexp.MustCompile(`^\s*\[\[[A-Za-z_][\w.-]*\]\]\s*\n\s*\S`)

// Sniff reports whether data starts like a JSON object or list, or is a whole one.
func (f Codec) Sniff(data []byte) bool {
	head := textfile.Head(data)
	if len(head) >= 8 && bytes.Count(head[:8], []byte{0}) == 4 { // UTF-16 with no mark
		head = bytes.ReplaceAll(head, []byte{0}, nil)
	}
	isText := !bytes.ContainsFunc(bytes.TrimRight(head, "\x00"), textfile.IsControl)
	if isText && usualStart.Match(head) && !tableArray.Match(head) {
		return true
	}
	head = bytes.TrimSpace(head)
	if len(head) > 0 && head[0] != '{' && head[0] != '[' && head[0] != '/' {
		return false
	}
	_, err := f.Decode(data, nil)
	return err == nil
}
