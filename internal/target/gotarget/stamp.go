package gotarget

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	versionName = regexp.MustCompile(`(?i)^[$_]*((save|format|schema|file|data|savegame)[-_]?)?(version|ver)$`)
	stampPath   = regexp.MustCompile(`(?i)^(/\w*(header|meta|metadata|info|base|versioned))?/[^/]*$`)
	// A header of such a name says what the file is. Others, such as a date or a build, may change with no new version.
	identityName = regexp.MustCompile(`(?i)^[$_]*(v|magic|format|signature|schema|type|kind|value\d+)$`)
)

func isVersionField(f *schema.Field) bool {
	kind := f.Type.Kind
	return (kind.IsInteger() && strings.EqualFold(f.Name, "v")) ||
		(versionName.MatchString(f.Name) && (kind.IsInteger() || kind.IsFloat() || kind == schema.KindString))
}

// findStamp fixes the field that is tagged, or else named, as the version at the game's label.
func (v *view) findStamp(tagged, label string) {
	root := v.schema.Root
	v.stamp, v.stampTagged = tagged, tagged != ""
	if root.Seen == nil {
		eachField(root, "", 2, func(path string, f *schema.Field) {
			if v.stamp == "" && isVersionField(f) && (stampPath.MatchString(path) || formats.IsFolder(root)) {
				v.stamp = path
			}
		})
	}
	v.stampField = v.fieldAt(v.stamp)
	if v.stampField == nil {
		return
	}
	v.unstamped = v.stampField.Type
	if !v.unstamped.Const.Exists() {
		stampWithLabel(v.stampField, v.unstamped, label)
	}
}

// settleStamp chooses between a field of the saved type and a header, and returns trials of the schema that results.
func (t *Target) settleStamp(ctx context.Context, v *view, state schema.Value) ([]trial, error) {
	header := v.headerStamp(t.intro.Version)
	ownStamp := v.stampField != nil
	if ownStamp {
		written, err := t.written(ctx, v, state.WithAt(v.stamp, schema.Value{}))
		if err != nil {
			return nil, err
		}
		stamp := written.At(v.stamp)
		v.stampedOnSave = !isUnset(stamp) && stampWith(v.stampField, v.unstamped, stamp)
		ownStamp = header == "" || v.stampTagged || v.stampedOnSave || !written.At(header).Equal(v.fieldAt(header).Type.Const)
		if !ownStamp {
			v.stampField.Type = v.unstamped // it only has the name of one
		}
	}
	if !ownStamp {
		v.stamp, v.stampField = header, v.fieldAt(header)
	}
	if err := t.settleFurtherStamps(ctx, v, state); err != nil {
		return nil, err
	}
	return t.trials(ctx, v)
}

// written returns what Save writes for a state, as Load reads it if the format does not describe itself.
func (t *Target) written(ctx context.Context, v *view, state schema.Value) (schema.Value, error) {
	outcome, err := t.run(ctx, v, target.Request{State: state})
	if err != nil || outcome.Status != target.Loaded {
		return schema.Value{}, err
	}
	if name := innermostName(v.frame.format); name == jsonName || name == gobName {
		written, _ := formats.DecodeSave(t.framed(v), outcome.Saved, v.framedRoot()) // the proof judges what cannot be read
		return written, nil
	}
	outcome, err = t.run(ctx, v, target.Request{Save: outcome.Saved})
	return outcome.State, err
}

// addHeaders puts the constants that Save writes beside the saved type at the front of the root.
// Unless it is told to keep all, it keeps only those that say what the file is.
func (v *view) addHeaders(written []schema.Value, plain []byte, keepAll bool) {
	h := headerFinder{keepAll}
	var wire *schema.Type
	if innermostName(v.frame.format) == gobName {
		wire, _ = gob.TypeOf(plain)
	}
	root := v.schema.Root
	headers := slices.DeleteFunc(h.fields(written, wire), func(f *schema.Field) bool {
		return f.Name == v.frame.envelope || (v.frame.envelope == "" && root.Field(f.Name) != nil)
	})
	for _, f := range headers {
		if v.frame.envelope != "" {
			f.Name, f.Type.Wire = headerPrefix+f.Name, strings.TrimSpace(f.Type.Wire+" "+headerWord)
		}
		if f.Type.Kind == schema.KindStruct {
			f.Default = schema.Object()
		}
		v.headers = append(v.headers, schema.Member{Key: f.Name, Value: f.Type.Zero()})
	}
	root.Fields = append(headers, root.Fields...)
}

type headerFinder struct{ keepAll bool }

func (h headerFinder) fields(objects []schema.Value, wire *schema.Type) []*schema.Field {
	var fields []*schema.Field
	for _, m := range objects[0].Members() {
		values := make([]schema.Value, len(objects))
		for i, object := range objects {
			values[i] = object.Get(m.Key)
		}
		f := &schema.Field{Name: m.Key, Type: gotypes.ConstantType(m.Value)}
		var partWire *schema.Type
		if wire != nil && wire.Field(m.Key) != nil {
			partWire = wire.Field(m.Key).Type
			f.Type = new(*partWire)
			f.Type.Const = m.Value
		}
		keep := h.keeps(f, values)
		if m.Value.Kind() == schema.ObjectValue && (partWire == nil || partWire.Kind == schema.KindStruct) {
			f.Type = &schema.Type{Kind: schema.KindStruct, Fields: h.fields(values, partWire)}
			keep = len(f.Type.Fields) > 0
		}
		if keep {
			fields = append(fields, f)
		}
	}
	return fields
}

var clockName = regexp.MustCompile(`(?i)time|date|stamp|saved|created|modified`)

func (h headerFinder) keeps(f *schema.Field, values []schema.Value) bool {
	varies := slices.ContainsFunc(values, func(v schema.Value) bool { return !v.Equal(values[0]) })
	isClock := f.Type.Kind == schema.KindTime || clockName.MatchString(f.Name)
	return !varies && (isVersionField(f) || (!isClock && (h.keepAll || identityName.MatchString(f.Name))))
}

// headerStamp returns the pointer of the header that holds the version, or "".
func (v *view) headerStamp(label string) (pointer string) {
	headers := &schema.Type{Fields: v.schema.Root.Fields[:len(v.headers)]}
	for _, matches := range []func(*schema.Field) bool{
		isVersionField,
		func(f *schema.Field) bool { return f.Type.Const.Exists() && f.Type.Const.Key() == label },
	} {
		eachField(headers, "", maxStampDepth, func(path string, f *schema.Field) {
			if pointer == "" && matches(f) {
				pointer = path
			}
		})
	}
	return pointer
}
