package study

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
	if strings.EqualFold(f.Name, "v") {
		return kind.IsInteger()
	}
	return versionName.MatchString(f.Name) && (kind.IsInteger() || kind.IsFloat() || kind == schema.KindString)
}

// findStamp fixes the field that is tagged, or else named, as the version at the game's label.
func (v *View) findStamp(tagged, label string) {
	root := v.Schema.Root
	v.Stamp, v.stampTagged = tagged, tagged != ""
	if root.Seen == nil {
		eachField(root, "", 2, func(path string, f *schema.Field) {
			if v.Stamp == "" && isVersionField(f) && (stampPath.MatchString(path) || formats.IsFolder(root)) {
				v.Stamp = path
			}
		})
	}
	v.stampField = v.fieldAt(v.Stamp)
	if v.stampField != nil {
		v.unstamped = v.stampField.Type
		stampWithLabel(v.stampField, v.unstamped, label)
	}
}

// settleStamp chooses between a field of the saved type and a header, and returns example saves of the schema that results.
func (v *View) settleStamp(ctx context.Context, state schema.Value) ([]exampleSave, error) {
	header := v.headerStamp(v.Version)
	ownStamp := v.stampField != nil
	if ownStamp {
		written, err := v.written(ctx, state.WithAt(v.Stamp, schema.Value{}))
		if err != nil {
			return nil, err
		}
		stamp := written.At(v.Stamp)
		v.stampedOnSave = !isUnset(stamp) && stampWith(v.stampField, v.unstamped, stamp)
		headerIsConstant := header != "" && written.At(header).Equal(v.fieldAt(header).Type.Const)
		ownStamp = v.stampTagged || v.stampedOnSave || !headerIsConstant
		if !ownStamp {
			v.stampField.Type = v.unstamped // it only has the name of one
		}
	}
	if !ownStamp {
		v.Stamp, v.stampField = header, v.fieldAt(header)
	}
	if err := v.settleFurtherStamps(ctx, state); err != nil {
		return nil, err
	}
	return v.saveExamples(ctx)
}

// written returns what Save writes for a state, as Load reads it if the format does not describe itself.
func (v *View) written(ctx context.Context, state schema.Value) (schema.Value, error) {
	outcome, err := v.run(ctx, target.Request{State: state})
	if err != nil || outcome.Status != target.Loaded {
		return schema.Value{}, err
	}
	if v.frame.isJSONOrGob() {
		written, _ := formats.DecodeSave(v.framed(), outcome.Saved, v.framedRoot()) // the proof judges what cannot be read
		return written, nil
	}
	outcome, err = v.run(ctx, target.Request{Save: outcome.Saved})
	return outcome.State, err
}

// addHeaders puts the constants that Save writes beside the saved type at the front of the root.
// Unless it is told to keep all, it keeps only those that say what the file is.
func (v *View) addHeaders(written []schema.Value, plain []byte, keepAll bool) {
	var wire *schema.Type
	if innermostName(v.frame.format) == gobName {
		wire, _ = gob.TypeOf(plain)
	}
	root := v.Schema.Root
	headers := slices.DeleteFunc(headerFields(written, wire, keepAll), func(f *schema.Field) bool {
		return f.Name == v.frame.envelope || (v.frame.envelope == "" && root.Field(f.Name) != nil)
	})
	for _, f := range headers {
		if v.frame.envelope != "" {
			f.Name = headerPrefix + f.Name
			gotypes.AddWord(f.Type, headerWord)
		}
		if f.Type.Kind == schema.KindStruct {
			f.Default = schema.Object()
		}
		v.headers = append(v.headers, schema.Member{Key: f.Name, Value: f.Type.Zero()})
	}
	root.Fields = append(headers, root.Fields...)
}

func headerFields(objects []schema.Value, wire *schema.Type, keepAll bool) []*schema.Field {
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
		keep := isHeader(f, values, keepAll)
		if m.Value.Kind() == schema.ObjectValue && (partWire == nil || partWire.Kind == schema.KindStruct) {
			f.Type = &schema.Type{Kind: schema.KindStruct, Fields: headerFields(values, partWire, keepAll)}
			keep = len(f.Type.Fields) > 0
		}
		if keep {
			fields = append(fields, f)
		}
	}
	return fields
}

var clockName = regexp.MustCompile(`(?i)time|date|stamp|saved|created|modified`)

func isHeader(f *schema.Field, values []schema.Value, keepAll bool) bool {
	varies := slices.ContainsFunc(values, func(v schema.Value) bool { return !v.Equal(values[0]) })
	isClock := f.Type.Kind == schema.KindTime || clockName.MatchString(f.Name)
	isWanted := keepAll || identityName.MatchString(f.Name)
	return !varies && (isVersionField(f) || (isWanted && !isClock))
}

// headerStamp returns the pointer of the header that holds the version, or "".
func (v *View) headerStamp(label string) (pointer string) {
	headers := &schema.Type{Fields: v.Schema.Root.Fields[:len(v.headers)]}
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

// A furtherStamp is a tagged version beside the one that names the save's.
type furtherStamp struct {
	pattern   string
	field     *schema.Field
	unstamped *schema.Type
	onSave    bool // Save writes it whatever the state holds
}

// findStamps takes the outermost tagged field that a save has once for the main stamp.
func (v *View) findStamps(tagged []string, label string) {
	slices.SortStableFunc(tagged, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var main string
	if i := slices.IndexFunc(tagged, func(pattern string) bool { return v.fieldAt(pattern) != nil }); i >= 0 {
		main = tagged[i]
	}
	schema.EachPlace(v.Schema.Root, func(pattern string, f *schema.Field) {
		if pattern != main && slices.Contains(tagged, pattern) {
			v.further = append(v.further, &furtherStamp{pattern: pattern, field: f, unstamped: f.Type})
		}
	})
	v.findStamp(main, label)
	for _, s := range v.further {
		stampWithLabel(s.field, s.unstamped, label)
	}
}

// stampWithLabel makes a field hold the label, as a number or else as text, unless it is a constant already.
func stampWithLabel(f *schema.Field, unstamped *schema.Type, label string) {
	if label == "" || f.Type.Const.Exists() {
		return
	}
	if number, _ := schema.Number(label); !stampWith(f, unstamped, number) {
		stampWith(f, unstamped, schema.String(label))
	}
}

// stampWith makes a field a constant, if its type can hold the value.
func stampWith(f *schema.Field, unstamped *schema.Type, value schema.Value) bool {
	if !value.Exists() || (&schema.Schema{Root: unstamped}).Validate(value) != nil {
		return false
	}
	constant := *unstamped
	constant.Name, constant.Const = "", value
	f.Type, f.Omittable, f.Absent = &constant, false, schema.Value{}
	return true
}

func isUnset(stamp schema.Value) bool {
	return stamp.Equal(schema.Int(0)) || stamp.Equal(schema.String(""))
}

// settleFurtherStamps gives each the value that Save writes over a blank, if it writes one.
func (v *View) settleFurtherStamps(ctx context.Context, state schema.Value) error {
	for _, s := range v.further {
		written, err := v.written(ctx, withEach(state, s.pattern, schema.Value{}))
		if err != nil {
			return err
		}
		if places := written.Find(s.pattern); len(places) > 0 && !isUnset(written.At(places[0])) {
			s.onSave = stampWith(s.field, s.unstamped, written.At(places[0]))
		}
	}
	return nil
}

func withEach(state schema.Value, pattern string, x schema.Value) schema.Value {
	for _, pointer := range state.Find(pattern) {
		if !state.At(pointer).Equal(x) {
			state = state.WithAt(pointer, x)
		}
	}
	return state
}

// Stamps lists the main stamp, and then the others that hold a version.
func (v *View) Stamps() []string {
	var patterns []string
	if v.Stamp != "" {
		patterns = append(patterns, v.Stamp)
	}
	for _, s := range v.further {
		if s.field.Type.Const.Exists() && !slices.Contains(patterns, s.pattern) {
			patterns = append(patterns, s.pattern)
		}
	}
	return patterns
}
