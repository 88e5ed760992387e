package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// folderFrame returns the frame of a folder's usual file: the first that has no format tag, or else the first.
func (l *learner) folderFrame(root *schema.Type, saved formats.Save) frame {
	switch {
	case !formats.IsFolder(root):
		return frame{format: opaqueName}
	case l.intro.Format != "":
		return frame{format: l.intro.Format}
	}
	var tagged string
	for _, f := range root.Fields {
		found := detectedFormat(root, f, saved)
		switch {
		case f.Format != "" && innermostName(f.Format) != opaqueName:
			tagged = cmp.Or(tagged, f.Format)
		case f.Format != "" || found == "":
		case l.intro.Marshal != nil && !gotypes.HoldsBytes(f):
			return frame{format: rewrapped(found, customName)}
		case innermostName(found) != opaqueName:
			return frame{format: found}
		}
	}
	return frame{format: cmp.Or(tagged, opaqueName)}
}

// detectedFormat looks at the first of a field's files. It returns "" if there is none.
func detectedFormat(root *schema.Type, f *schema.Field, saved formats.Save) string {
	for _, file := range saved.Files() {
		if gotypes.FieldOfFile(root, file.Name) == f {
			return formats.Detect(file.Data).Name()
		}
	}
	return ""
}

// fitFolder describes each file's format, and proves the whole.
func (l *learner) fitFolder(ctx context.Context, v *View, saves []exampleSave) error {
	switch {
	case !formats.IsFolder(v.Schema.Root):
		return mismatch(`no field says which file it is in: tag each field of the saved type, as in compat:"file=world.json"`)
	case innermostName(v.frame.format) == opaqueName:
		return mismatch("SaveFiles does not write the tagged files as JSON or gob. Set Game.Marshal, Game.Format, or Game.Decode and Game.Encode")
	}
	for _, file := range saves[0].saved.Files() {
		if gotypes.FieldOfFile(v.Schema.Root, file.Name) == nil {
			v.Note("SaveFiles writes %s, which no field's file tag names, so generated saves lack it", file.Name)
		}
	}
	v.frameFiles(saves[0].saved)
	saves, err := v.settleStamp(ctx, saves[0].state)
	if err != nil {
		return err
	}
	return l.proveTwice(ctx, v, saves)
}

// frameFiles records each file's format in its type, as the root does for a save
// of one file. Where the type cannot say it, the field does.
func (v *View) frameFiles(saved formats.Save) {
	root, claimed := v.Schema.Root, map[*schema.Type]string{}
	for _, f := range root.Fields {
		own := cmp.Or(f.Format, v.untaggedFormat(f, detectedFormat(root, f, saved)))
		t, mayConvert := gotypes.TypeOfFile(f), f.Format == ""
		isWhole := slices.Contains([]schema.Kind{schema.KindStruct, schema.KindList, schema.KindMap}, t.Kind)
		switch {
		case claimed[t] == own:
			f.Format = ""
		case isWhole && claimed[t] == "" && !slices.Contains([]string{opaqueName, binaryName}, innermostName(own)):
			f.Format, claimed[t] = "", own
			gotypes.AddWord(t, (&frame{format: own}).wire())
			if mayConvert {
				v.usualFiles = append(v.usualFiles, t)
			}
		case own != v.frame.format:
			f.Format = own
		}
	}
}

func (v *View) untaggedFormat(f *schema.Field, detected string) string {
	switch usual, found := innermostName(v.frame.format), innermostName(detected); {
	case gotypes.HoldsBytes(f):
		return opaqueName
	case detected == "" || found == opaqueName || usual == customName || usual == binaryName:
		return v.frame.format
	}
	return detected
}

// readFolder returns the values of the files that describe themselves.
func readFolder(saved formats.Save) schema.Value {
	var values []schema.Value
	for _, file := range saved.Files() {
		if v, err := formats.Detect(file.Data).Decode(file.Data, nil); err == nil {
			values = append(values, v)
		}
	}
	return schema.List(values...)
}
