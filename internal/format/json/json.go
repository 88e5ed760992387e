// Package json reads and writes JSON saves without losing what encoding/json
// loses: the order of keys, repeated keys, 64-bit integers, the spelling of
// numbers and halves of surrogate pairs.
//
// It also reads what games' writers add to JSON and read back: bare NaN and
// Infinity, and unescaped control characters other than line breaks in strings.
// [Format] adds the dialects of FullSerializer, Newtonsoft and Easy Save 3.
package json

import (
	"bytes"
	"cmp"

	"github.com/compatcheck/compatcheck/internal/format/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// Format is the format "json". It describes itself, so it needs no type.
type Format struct{ dialect unity.Dialect }

// Name returns "json".
func (Format) Name() string { return "json" }

// Extension returns ".json".
func (Format) Extension() string { return ".json" }

// Like returns the format set to the dialect of a sample file, for types that name none.
func (f Format) Like(sample []byte) Format {
	if v, _, err := parse(sample, true); err == nil {
		f.dialect = unity.Detect(v)
	}
	return f
}

// Decode is [Parse] with comments, unquoted keys and objects as keys. Given a
// type it takes those only in a dialect, since from any other game they are damage.
func (f Format) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	v, hasMarks, err := parse(data, true)
	dialect := cmp.Or(unity.Declared(root), f.dialect)
	if err != nil || root == nil || (dialect == unity.Plain && !hasMarks && v.Style()&unity.NotStrict == 0) {
		return v, err
	}
	if dialect == unity.Plain {
		dialect = unity.Detect(v.WithStyle(0))
	}
	if v.Style()&unity.NotStrict != 0 && dialect != unity.Relaxed && dialect != unity.EasySave && f.dialect == unity.Plain {
		return Parse(data) // for its account of the first such place
	}
	return dialect.Conform(v, root), nil
}

// Encode writes v with no white space, and given a type, as the type's dialect would.
func (f Format) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if root == nil {
		return appendValue(nil, v), nil
	}
	dialect := cmp.Or(unity.Declared(root), f.dialect)
	if dialect == unity.Plain && unity.IsEasySave(v) {
		dialect = unity.EasySave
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
	return appendValue(nil, dialect.Spell(v, root)), nil
}
