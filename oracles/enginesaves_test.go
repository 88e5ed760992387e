package oracles_test

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

// This file is all that the pairs know of the packages that write engines' saves.

type (
	agsGame         = agstest.Game
	factory         = testworld.World
	factoryObject   = testworld.Object
	factoryProperty = testworld.Property
)

// agsProject returns the files of a small game, once edited, in a folder.
func agsProject(folder string, edit func(*agsGame)) files {
	g := agstest.New()
	edit(g)
	project := files{folder + "/Game.agf": string(g.Project())}
	for name, source := range g.Sources() {
		project[folder+"/"+name] = source
	}
	return project
}

// unrealSave takes the properties and their types as YAML. The edit is of the save's header.
func unrealSave(properties, types string, edit func(header string) string) string {
	header := value(edit(`{saveVersion: 1, ue4: 522, engine: {major: 4, minor: 27, patch: 0, changelist: 0, branch: ""}, class: Progress}`))
	save := schema.Object().With("header", header).With("properties", value(properties))
	save = save.With("types", schema.Object().With(header.Get("class").Text(), value(types)))
	return string(must(must(formats.Parse("gvas")).Encode(save, nil)))
}
