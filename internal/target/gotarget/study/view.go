package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// A View is the game as one encoder's rules and one frame describe it.
type View struct {
	Version string
	Schema  *schema.Schema
	// Stamp points at the field of Schema that holds the version, if one does.
	Stamp string
	// Samples holds values from Game.Generators, by schema type name.
	Samples map[string][]schema.Value
	// Notes say what could not be described, and what to do about it.
	Notes []string
	// Rules and InJSON go with each request; see [protocol.Message]. InJSON is false once the study is over.
	Rules  string
	InJSON bool
	// HasOptions means that the game has go-cmp options.
	HasOptions bool
	// Mirrors means that Save fills saved fields from hidden ones.
	Mirrors bool
	// OwnStates and OwnOnly are those of [target.Abilities].
	OwnStates int
	OwnOnly   bool
	// SavesOnly means that the game is known by its saves, such as OwnSaves, and that Schema is only for its workers.
	SavesOnly bool
	OwnSaves  []formats.Save

	setup      protocol.Setup
	showsLinks bool
	workers    Workers
	gobNames   map[string]string
	frame      frame

	stampField  *schema.Field
	stampTagged bool
	unstamped   *schema.Type // the stamp's type before it became a constant
	// stampedOnSave means that Save writes the version whatever the state holds,
	// so that a loaded state need not hold it.
	stampedOnSave bool
	headers       []schema.Member // constants that Save adds to the saved type
	further       []*furtherStamp
	usualFiles    []*schema.Type // of a folder's files that have no format tag

	layouts sync.Map
}

// Note adds to the notes.
func (v *View) Note(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

// Format returns what writes a save of any version, given the root of that
// version's schema. It is opaque if today's saves fit no known format.
func (v *View) Format(reading limit.Limits) formats.Format {
	framed := framedFormat{v, v.frame, reading}
	switch {
	case v.SavesOnly && v.frame.converted != "":
		return formats.Converted(framed.decode, framed.encode, reading)
	case v.SavesOnly || v.frame.format == opaqueName:
		plain, _ := formats.ParseWithin(v.frame.format, reading) // the study has parsed it
		return plain
	}
	return framed
}

func (v *View) run(ctx context.Context, request target.Request) (target.Outcome, error) {
	outcome, _, err := v.workers.Exchange(ctx, v, request)
	return outcome, err
}

// Complete turns a loaded state into a value of the schema.
func (v *View) Complete(state schema.Value) schema.Value {
	if state.Kind() != schema.ObjectValue {
		return state
	}
	if len(v.headers) > 0 {
		state = schema.Object(slices.Concat(v.headers, state.Members())...)
	}
	if v.stampedOnSave {
		state = state.WithAt(v.Stamp, v.stampField.Type.Const)
	}
	for _, s := range v.further {
		if s.onSave {
			state = withEach(state, s.pattern, s.field.Type.Const)
		}
	}
	return state
}

// describeUnder has a worker describe the game's type under the rules.
func (l *learner) describeUnder(ctx context.Context, rules gotypes.Rules) (*View, error) {
	v := &View{
		Version: l.intro.Version, HasOptions: l.intro.HasOptions, InJSON: l.intro.Converts,
		Samples: map[string][]schema.Value{}, workers: l.workers, setup: l.setup,
	}
	rules.Private = l.setup.Private
	v.setup.Rules = rules
	v.encodeSetup()
	reply, err := l.workers.Query(ctx, &protocol.Message{Kind: protocol.AskDescription, Rules: v.Rules})
	if err != nil {
		return nil, err
	}
	var p protocol.Description
	if err := json.Unmarshal(reply.Data, &p); err != nil {
		return nil, err
	}
	v.Notes, v.gobNames, v.showsLinks = p.Notes, p.GobNames, p.ShowsLinks
	if v.Schema, err = schema.Parse(schemaName, []byte(p.Schema)); err != nil {
		return nil, atGoField(p, err)
	}
	if v.Schema.Identities, err = checkIdentities(p.Identities); err != nil {
		return nil, err
	}
	gotypes.Place(v.Schema, p.Positions)
	for _, m := range reply.Value.Members() {
		v.Samples[m.Key] = m.Value.Items()
	}
	v.noteDraws()
	v.separateRoot()
	v.findStamps(p.Stamps, l.intro.Version)
	return v, nil
}

const schemaName = "schema"

var lineKey = regexp.MustCompile(`^( *)"?([^":]*)`)

// atGoField moves a fault in the schema's text to the Go field whose tag caused it.
func atGoField(p protocol.Description, err error) error {
	fault, isLocated := errors.AsType[*yamlfile.Error](err)
	if !isLocated {
		return err
	}
	lines := strings.Split(p.Schema, "\n")
	var typeName, fieldName string
	for _, line := range lines[:min(fault.Line, len(lines))] {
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
	return fmt.Errorf("%s: compat tag: %s", where, fault.Text)
}

// separateRoot gives a saved type that contains itself a root of its own, to hold the stamp and the frame.
func (v *View) separateRoot() {
	root := v.Schema.Root
	for _, t := range v.Schema.Types() {
		asElem := t.Kind != schema.KindRef && t.Elem == root
		asArm := slices.ContainsFunc(t.Choices, func(c schema.Choice) bool { return c.Type == root })
		asField := slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Type == root })
		if asElem || asArm || asField {
			v.Schema.Root = new(*root)
		}
	}
	if own := v.Schema.Root; own != root {
		own.Name, own.Fields = "", slices.Clone(root.Fields)
		for i, f := range own.Fields {
			if !f.ID {
				own.Fields[i] = new(*f)
			}
		}
	}
}

// fieldAt returns the field at a pointer through structs, or nil.
func (v *View) fieldAt(pointer string) (found *schema.Field) {
	eachField(v.Schema.Root, "", maxStampDepth, func(path string, f *schema.Field) {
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

// checkIdentities returns a game's identities as they will read once frozen, or says why they would not.
// A fault is named without its line in the schema's text, which a Go game does not have.
func checkIdentities(declared schema.Identities) (schema.Identities, error) {
	alone := &schema.Schema{Root: &schema.Type{Kind: schema.KindAny}, Identities: declared}
	read, err := schema.Parse(schemaName, alone.Marshal())
	if err == nil {
		return read.Identities, nil
	}
	if name := repeatedIn(declared); name != "" {
		err = fmt.Errorf("%s is declared twice", name)
	} else if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
		err = errors.New(fault.Text)
	}
	return declared, fmt.Errorf("Game.Identities: %w", err)
}

// repeatedIn names the first thing that is declared twice, or returns "".
func repeatedIn(declared schema.Identities) string {
	type entry struct {
		key  any
		name string
	}
	var entries []entry
	for _, c := range declared.Concerns {
		entries = append(entries, entry{c.Name, strconv.Quote(c.Name)})
	}
	for _, id := range declared.IDs {
		entries = append(entries, entry{[2]string{id.Kind, id.ID}, strconv.Quote(id.ID)})
		if n, err := strconv.ParseInt(id.ID, 10, 64); err == nil { // room 007 is room 7
			entries = append(entries, entry{[2]any{id.Kind, n}, fmt.Sprintf("the id %q", id.ID)})
		}
	}
	for _, slot := range declared.SaveSlots {
		entries = append(entries, entry{[2]any{slot.Name, slot.User}, fmt.Sprintf("the save slot %q", slot.Name)})
	}
	seen := map[any]bool{}
	for _, e := range entries {
		if seen[e.key] {
			return e.name
		}
		seen[e.key] = true
	}
	return ""
}
