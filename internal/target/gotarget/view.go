package gotarget

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// A view is the game as one encoder's rules and one frame describe it.
type view struct {
	rules    string
	gobNames map[string]string
	frame    frame
	schema   *schema.Schema
	samples  map[string][]schema.Value
	notes    []string

	stamp       string
	stampField  *schema.Field
	stampTagged bool
	unstamped   *schema.Type // the stamp's type before it became a constant
	// stampedOnSave means that Save writes the version whatever the state holds,
	// so that a loaded state need not hold it.
	stampedOnSave bool
	headers       []schema.Member // constants that Save adds to the saved type
	mirrors       bool            // Save fills saved fields from hidden ones
	further       []*furtherStamp
	usualFiles    []*schema.Type // of a folder's files that have no format tag

	layouts sync.Map
}

func (v *view) note(format string, args ...any) {
	v.notes = append(v.notes, fmt.Sprintf(format, args...))
}

// complete turns a loaded state into a value of the schema.
func (v *view) complete(state schema.Value) schema.Value {
	if state.Kind() != schema.ObjectValue {
		return state
	}
	if len(v.headers) > 0 {
		state = schema.Object(slices.Concat(v.headers, state.Members())...)
	}
	if v.stampedOnSave {
		state = state.WithAt(v.stamp, v.stampField.Type.Const)
	}
	for _, s := range v.further {
		if s.onSave {
			state = withEach(state, s.pattern, s.field.Type.Const)
		}
	}
	return state
}

// look has a worker describe the game's type under the rules.
func (t *Target) look(ctx context.Context, rules gotypes.Rules) (*view, error) {
	encoded, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	reply, err := t.query(ctx, &message{kind: askDescription, rules: string(encoded)})
	if err != nil {
		return nil, err
	}
	var p portrait
	if err := json.Unmarshal(reply.data, &p); err != nil {
		return nil, err
	}
	v := &view{rules: string(encoded), gobNames: p.GobNames, notes: p.Notes, samples: map[string][]schema.Value{}}
	if v.schema, err = schema.Parse(schemaName, []byte(p.Schema)); err != nil {
		return nil, p.blame(err)
	}
	if v.schema.Identities, err = checked(p.Identities); err != nil {
		return nil, err
	}
	gotypes.Place(v.schema, p.Positions)
	for _, m := range reply.value.Members() {
		v.samples[m.Key] = m.Value.Items()
	}
	v.separateRoot()
	v.findStamps(p.Stamps, t.intro.Version)
	return v, nil
}

const schemaName = "schema"

var (
	errorLine = regexp.MustCompile(`^` + schemaName + `:(\d+)(?::\d+)?: `)
	lineKey   = regexp.MustCompile(`^( *)"?([^":]*)`)
)

// blame moves a fault in the schema's text to the Go field whose tag caused it.
func (p *portrait) blame(err error) error {
	match := errorLine.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	number, _ := strconv.Atoi(match[1])
	lines := strings.Split(p.Schema, "\n")
	var typeName, fieldName string
	for _, line := range lines[:min(number, len(lines))] {
		switch key := lineKey.FindStringSubmatch(line); key[1] {
		case "  ":
			typeName, fieldName = key[2], ""
		case "      ":
			fieldName = key[2]
		}
	}
	where := strings.TrimSuffix(typeName+"."+fieldName, ".")
	if pos := p.Positions[typeName+" "+fieldName]; pos.File != "" {
		where = pos.String() + ": " + where
	}
	return fmt.Errorf("%s: compat tag: %s", where, strings.TrimPrefix(err.Error(), match[0]))
}

// separateRoot gives a saved type that contains itself a root of its own, to hold the stamp and the frame.
func (v *view) separateRoot() {
	root := v.schema.Root
	holdsRoot := func(t *schema.Type) bool { return t.Kind != schema.KindRef && t.Elem == root }
	for _, t := range v.schema.Types() {
		if holdsRoot(t) || slices.ContainsFunc(t.Choices, func(c schema.Choice) bool { return c.Type == root }) ||
			slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Type == root }) {
			v.schema.Root = new(*root)
		}
	}
	if own := v.schema.Root; own != root {
		own.Name, own.Fields = "", slices.Clone(root.Fields)
		for i, f := range own.Fields {
			if !f.ID {
				own.Fields[i] = new(*f)
			}
		}
	}
}

// fieldAt returns the field at a pointer through structs, or nil.
func (v *view) fieldAt(pointer string) *schema.Field {
	var found *schema.Field
	eachField(v.schema.Root, "", maxStampDepth, func(path string, f *schema.Field) {
		if path == pointer {
			found = f
		}
	})
	return found
}

const maxStampDepth = 4

// eachField visits a struct's fields, and then those of the structs in them.
func eachField(t *schema.Type, path string, depth int, visit func(string, *schema.Field)) {
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	for _, f := range t.Fields {
		visit(schema.Join(path, f.Name), f)
	}
	for i := 0; i < len(t.Fields) && depth > 1; i++ {
		eachField(t.Fields[i].Type, schema.Join(path, t.Fields[i].Name), depth-1, visit)
	}
}
