// Package inner gives a file inside a save the ways of its own format: one of a folder, or one in a text or a byte array.
package inner

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// FormatAt returns that of the file which a path ends in. Fields are those of the save's root.
func FormatAt(d *format.Definition, fields []*schema.Field, path []string) *format.Definition {
	for _, f := range fields {
		if len(path) > 0 && f.Name == path[0] && f.Format != "" {
			d = d.Named(f.Format)
		}
	}
	for _, key := range path {
		// A name that no format has gives the same as no name.
		if name, isMarked := strings.CutPrefix(key, "$"); isMarked && d.Named(name) != d.Named("") {
			d = d.Named(name)
		}
	}
	return d
}

// heldBy returns the one member of a value that stands for a file.
func heldBy(v schema.Value) (schema.Member, bool) {
	if wire := format.WireOf(v); (wire != format.InText && wire != format.InBytes) || len(v.Members()) != 1 {
		return schema.Member{}, false
	}
	return v.Members()[0], true
}

// Unified is [format.Definition.Unify] for saves and for the files inside them.
func Unified(d *format.Definition, fields []*schema.Field, saves []schema.Value) []schema.Value {
	saves = slices.Clone(saves)
	if fields == nil && d.Unify != nil {
		saves = d.Unify(saves)
	}
	for _, f := range fields {
		unifyMember(FormatAt(d, []*schema.Field{f}, []string{f.Name}), saves, f.Name, filefield.IsMap(f))
	}
	if !slices.ContainsFunc(saves, format.HoldsFile) {
		return saves
	}
	return unstated.ByPlace(saves, func(values []schema.Value) bool {
		done := map[string]bool{}
		for _, v := range values {
			if m, holds := heldBy(v); holds && !done[m.Key] {
				done[m.Key] = true
				unifyMember(FormatAt(d, nil, []string{m.Key}), values, m.Key, false)
			}
		}
		return true
	})
}

// unifyMember changes the file that each holder has under a key, or with isMap each of the files there.
func unifyMember(d *format.Definition, holders []schema.Value, key string, isMap bool) {
	if d.Unify == nil {
		return
	}
	var files []schema.Value
	for _, holder := range holders {
		switch v := holder.Get(key); {
		case isMap:
			for _, m := range v.Members() {
				files = append(files, m.Value)
			}
		case v.IsContainer():
			files = append(files, v)
		}
	}
	files = d.Unify(files)
	for i, holder := range holders {
		v := holder.Get(key)
		switch {
		case isMap:
			for _, m := range v.Members() {
				v, files = v.With(m.Key, files[0]), files[1:]
			}
		case v.IsContainer():
			v, files = files[0], files[1:]
		}
		if v.Exists() {
			holders[i] = holder.With(key, v)
		}
	}
}

// Aligned is [format.Graph.Align] for a save and for the files inside it.
func Aligned(d *format.Definition, want, got schema.Value, root *schema.Type) schema.Value {
	if d.Graph.HasMetadata(want) || d.Graph.HasMetadata(got) {
		got = d.Graph.Align(want, got, root)
	}
	for _, f := range root.Fields {
		if f.Format != "" && d.Named(f.Format).Graph != d.Graph && got.Get(f.Name).Exists() {
			got = got.With(f.Name, Aligned(d.Named(f.Format), want.Get(f.Name), got.Get(f.Name), f.Type))
		}
	}
	if !format.HoldsFile(got) {
		return got
	}
	return alignHeld(d, want, got, root)
}

func alignHeld(d *format.Definition, want, got schema.Value, t *schema.Type) schema.Value {
	for t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if m, holds := heldBy(got); holds {
		return got.With(m.Key, Aligned(FormatAt(d, nil, []string{m.Key}), want.Get(m.Key), m.Value, typeOfPart(t, m.Key)))
	}
	if got.Kind() == schema.ListValue {
		items := slices.Clone(got.Items())
		for i := range min(len(items), len(want.Items())) {
			items[i] = alignHeld(d, want.Items()[i], items[i], typeOfPart(t, ""))
		}
		return schema.List(items...).WithStyle(got.Style())
	}
	for _, m := range got.Members() {
		if format.HoldsFile(m.Value) {
			got = got.With(m.Key, alignHeld(d, want.Get(m.Key), m.Value, typeOfPart(t, m.Key)))
		}
	}
	return got
}

func typeOfPart(t *schema.Type, key string) *schema.Type {
	switch {
	case t.Field(key) != nil:
		return t.Field(key).Type
	case t.Elem != nil:
		return t.Elem
	}
	return &schema.Type{Kind: schema.KindAny}
}
