package oracles

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/format/inner"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

// A Traceable is the game as the trace of one version sees it.
type Traceable struct {
	game    *Game
	version string
}

// Traceable returns the game for the trace of a version.
func (g *Game) Traceable(version string) Traceable { return Traceable{g, version} }

// Write returns nil for a value that is no sound save in the version's format, or is past the loader's limit.
func (t Traceable) Write(v schema.Value) formats.Save {
	s, format := t.game.Describe(t.version)
	if t.game.HasTooLongText(v) {
		return nil
	}
	var root *schema.Type
	if s != nil {
		root, v = s.Root, s.Settle(v)
	}
	if graph := t.game.traits(t.version).Graph; root != nil && graph.HasIDs(v) {
		mended, isSound := graph.Mend(v, root)
		if !isSound {
			return nil
		}
		v = mended
	}
	save, err := formats.EncodeSave(format, v, root)
	if err != nil || t.game.isTooLarge(save) {
		return nil
	}
	return save
}

// Read returns the zero Value for a save that cannot be read.
func (t Traceable) Read(save formats.Save) schema.Value {
	s, format := t.game.Describe(t.version)
	var root *schema.Type
	if s != nil {
		root = s.Root
	}
	v, _ := formats.DecodeSave(format, save, root)
	return v
}

// HasTooLongText reports whether a value is past the game's limit on all text.
func (g *Game) HasTooLongText(v schema.Value) bool {
	return g.MaxText > 0 && hasLongerText(v, g.MaxText)
}

func hasLongerText(v schema.Value, most int) bool {
	return utf8.RuneCountInString(v.Text()) > most ||
		slices.ContainsFunc(v.Items(), func(item schema.Value) bool { return hasLongerText(item, most) }) ||
		slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return hasLongerText(m.Value, most) })
}

// View leaves out an engine's framing, and the files of a folder that are no state of the game.
func (t Traceable) View(v schema.Value) schema.Value { return t.game.view(t.version, v) }

func (g *Game) view(version string, v schema.Value) schema.Value {
	s, format := g.Describe(version)
	if s == nil {
		return v
	}
	if align := g.traits(version).Engine.Align; align != nil {
		v, _ = align(s.Root, v, v)
	}
	for _, m := range v.Members() {
		if !formats.IsFolder(s.Root) || s.Root.Field(m.Key) != nil {
			continue
		}
		data, _ := m.Value.Bytes()
		name, content := strings.TrimPrefix(m.Key, "./"), contentOf(data, limit.Of(format))
		if strays.IsScratch(name) || (strays.IsInStray(name) && len(content.Members()) == 0) {
			content = schema.Value{}
		}
		v = v.With(m.Key, content)
	}
	return v
}

// MayChange spares what belongs to an engine or a serializer, and the files that no schema names.
func (t Traceable) MayChange(save schema.Value, pointer string) bool {
	traits := t.game.traits(t.version)
	path := strings.Split(pointer, "/")[1:]
	for i, segment := range path {
		path[i] = schema.Unescape(segment)
	}
	s, _ := t.game.Describe(t.version)
	var files []*schema.Field
	if s != nil {
		files = s.Root.Fields
	}
	isReserved := inner.FormatAt(traits, files, path).Graph.IsReserved
	if slices.ContainsFunc(path, isReserved) && !slices.ContainsFunc(path[:len(path)-1], isReserved) {
		return false
	}
	switch {
	case s != nil && formats.IsFolder(s.Root) && s.Root.Field(path[0]) == nil:
		return false
	case traits.Engine.Varies == nil:
		return true
	}
	part := save.At(pointer)
	return part.Exists() && traits.Engine.Varies(path, part)
}

// Load gives the game a save.
func (t Traceable) Load(ctx context.Context, save formats.Save, like schema.Value) (trace.Load, error) {
	outcome, err := t.game.Target.Run(ctx, target.Request{Save: save})
	if outcome.Status != target.Loaded {
		return trace.Load{Outcome: outcome}, err
	}
	state, unread := t.game.stateAfter(outcome)
	if unread != nil {
		outcome.Reason, state = unread.Error(), schema.Value{}
	}
	return t.loadWith(outcome, state, like), err
}

// loadWith is for an outcome whose state has been read.
func (t Traceable) loadWith(outcome target.Outcome, state, like schema.Value) trace.Load {
	g, loaded := t.game, trace.Load{Outcome: outcome}
	if !state.Exists() {
		return loaded
	}
	loaded.Value = g.view(g.Current.Label, state)
	traits := g.traits(g.Current.Label)
	if g.root() != nil && traits.Engine.Align != nil {
		_, loaded.Value = traits.Engine.Align(g.root(), like, loaded.Value)
	}
	if g.root() != nil {
		loaded.Value = inner.Aligned(traits, like, loaded.Value, g.root())
	}
	return loaded
}
