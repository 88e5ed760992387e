package loadrules

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// facts are the members of a summary. One that the file does not state is left out.
type facts []schema.Member

func (f *facts) add(key string, v schema.Value) {
	if v.Exists() && (v.Kind() != schema.StringValue || v.Text() != "") {
		*f = append(*f, schema.Member{Key: key, Value: v})
	}
}

func (f *facts) text(key, text string) { f.add(key, schema.String(text)) }

func (f *facts) number(key string, n int) {
	if n != unknown {
		f.add(key, schema.Int(int64(n)))
	}
}

func summary(file engine.Save) []schema.Member {
	g, err := read(file)
	switch {
	case err != nil:
		return nil
	case g.project != nil:
		return g.projectFacts()
	}
	return g.saveFacts()
}

func (g *game) saveFacts() (f facts) {
	f.text("kind", "save")
	f.text("engine_version", g.release)
	f.number("format_version", g.format)
	if g.isLegacySave() {
		f.add("description", g.save.At("/legacy/description"))
		f.text("note", "a save from before AGS 3.5: AGS 3.6.2 and later refuse it, and its counts cannot be read")
		return f
	}
	f.add("description", g.save.Get("description"))
	f.add("game_title", g.save.At("/environment/game_title"))
	f.text("game_guid", g.guid)
	f.number("colour_depth", g.depth)
	for _, c := range g.counts {
		if strings.Count(c.path, "/") == 1 && c.path != "/move_lists" {
			f.number(c.path[1:], c.n)
		}
	}
	if g.hasScripts {
		f.number("script_modules", len(g.modules))
	}
	f.number("room", max(g.currentRoom(), unknown))
	f.number("rooms_visited", len(g.roomSizes))
	compressed := 0
	for _, m := range g.save.Get("components").Members() {
		compressed += sizeOf(m.Value.Get("zlib"))
	}
	if compressed > 0 {
		f.number("compressed_bytes", compressed)
	}
	return f
}

// projectFacts counts what the editor shows, not what a save would hold.
func (g *game) projectFacts() (f facts) {
	p := g.project
	f.text("kind", "project")
	f.text("engine_version", p.EditorVersion)
	if format, err := strconv.Atoi(p.FormatVersion); err == nil {
		f.number("format_version", format)
	}
	f.text("game_title", p.Title)
	f.text("game_guid", p.GUID)
	f.number("colour_depth", p.ColourDepth)
	f.number("audio_types", len(p.AudioTypes))
	f.number("audio_clips", len(p.AudioClips))
	f.number("characters", len(p.Characters))
	f.number("dialogs", len(p.Dialogs))
	f.number("guis", len(p.GUIs))
	f.number("inventory_items", len(p.Inventory))
	f.number("cursors", len(p.Cursors))
	f.number("views", len(p.Views))
	f.number("highest_view_id", len(viewsOf(p)))
	f.number("script_modules", len(p.Modules))
	f.number("global_variables", len(p.Globals))
	f.number("rooms", len(p.Rooms))
	f.number("sprites", len(p.Sprites))
	return f
}

// unpacked leaves out a project's source and a save's compressed streams, which are kept only to write the same file again.
func unpacked(file engine.Save) (value schema.Value, size int) {
	if !isSave(file) {
		return file.Value.With("source", schema.Value{}), len(file.Data)
	}
	value, size = file.Value, len(file.Data)
	for _, m := range value.Get("components").Members() {
		stream, _ := m.Value.Get("zlib").Bytes()
		if inflated, err := zlib.NewReader(bytes.NewReader(stream)); err == nil {
			plain, _ := io.Copy(io.Discard, inflated) //nolint:gosec // decoding it kept to the limit
			size += int(plain) - len(stream)
			value = value.WithAt(schema.Join("/components", m.Key)+"/zlib", schema.Value{})
		}
	}
	return value, size
}

func rawBytes(v schema.Value) (raw int) {
	if v.HoldsBytes() {
		return sizeOf(v)
	}
	for _, item := range v.Items() {
		raw += rawBytes(item)
	}
	for _, m := range v.Members() {
		raw += rawBytes(m.Value)
	}
	return raw
}

// text lists what the summary leaves out: a save's components and sizes, or a project's variables.
func text(file engine.Save) string {
	g, err := read(file)
	if err != nil {
		return err.Error()
	}
	var page strings.Builder
	if g.project != nil {
		g.writeVariables(&page)
	} else if !g.isLegacySave() {
		g.writeComponents(&page)
	}
	return page.String()
}

func (g *game) writeComponents(page *strings.Builder) {
	page.WriteString("Components\n")
	for _, m := range g.save.Get("components").Members() {
		raw := rawBytes(m.Value.With("zlib", schema.Value{}))
		fmt.Fprintf(page, "  %-20s version %-8d %d bytes raw\n", m.Key, number(m.Value.Get("version")), raw)
	}
	if !g.hasScripts {
		return
	}
	fmt.Fprintf(page, "Script variables\n  %8d bytes  %s\n", g.globalSize, agsproject.GlobalScript)
	for i, m := range g.modules {
		fmt.Fprintf(page, "  %8d bytes  %s\n", m.size, strings.TrimSpace(fmt.Sprintf("module %d %s", i, m.name)))
	}
	for _, room := range slices.Sorted(maps.Keys(g.roomSizes)) {
		fmt.Fprintf(page, "  %8d bytes  room %d\n", g.roomSizes[room], room)
	}
}

func (g *game) writeVariables(page *strings.Builder) {
	page.WriteString("Script variables, by offset\n")
	for _, file := range slices.Sorted(maps.Keys(g.scripts.ByFile)) {
		switch script := g.scripts.ByFile[file]; {
		case script.Unknown != "":
			fmt.Fprintf(page, "  %s: unknown, as %s\n", file, script.Unknown)
		case file != agsproject.GlobalsModule || script.Size > 0:
			fmt.Fprintf(page, "  %s: %d bytes\n", file, script.Size)
			if len(script.Lacks) > 0 {
				fmt.Fprintf(page, "    after any that are declared in %s, not found\n", listed(script.Lacks))
			}
			for _, v := range script.Variables {
				fmt.Fprintf(page, "  %8d  %s %s%s\n", v.Offset, v.Type, v.Name, strings.TrimPrefix(fmt.Sprintf("[%d]", v.Count), "[1]"))
			}
		}
	}
}
