// Package unreal reads and writes Unreal Engine's tagged properties, without loss.
//
// A property list becomes a plain object. Its tags go into a table of types, once
// for each struct and name, so that a value costs no more than it would in JSON.
// Whatever cannot be decoded within its stated size stays as {"$raw": bytes}.
package unreal

import "math"

// A Dialect holds all that decides the layout of properties.
type Dialect struct {
	UE4, UE5 int32 // the package versions; UE5 is 0 before that engine
	Doubles  bool  // vectors have 64-bit components
	// Custom has the custom versions by GUID. Nil stands for the newest of each.
	Custom map[string]int32

	// Object and SoftPath, if set, replace the layouts of references.
	Object, SoftPath Codec
	// Natives adds to the engine's natively stored structs, or replaces some.
	Natives map[string]Codec
	// Hints gives the layout to try first where an old tag names no struct. A key is a
	// property's name with ".key", ".value" or ".item"; a layout is a native struct or "fields".
	Hints map[string]string
}

// The package versions at which a layout changed.
const (
	ue4ArrayElementType = 282
	ue4StructGuid       = 441
	ue4InnerArrayTag    = 500
	ue4PropertyGuid     = 503
	ue4SetsAndMaps      = 509
	ue4SubPaths         = 514
	ue5AssetPaths       = 1007

	UE5Doubles      = 1004
	UE5ControlBytes = 1011 // before an object's properties, and at the end of a tag
	UE5TypeTrees    = 1012
)

// The custom versions that change a layout.
const (
	EditorVersion   = "E4B068ED-F49442E9-A231DA0B-2E46BB41"
	releaseVersion  = "D89B5E42-24BD4D46-8412ACA8-DF641779"
	fortniteVersion = "601D1886-AC644F84-AA16D3DE-0DEAC7D6"
)

func (d *Dialect) custom(guid string) int32 {
	if d.Custom == nil {
		return math.MaxInt32
	}
	return d.Custom[guid]
}

func (d *Dialect) hasTypeTrees() bool { return d.UE5 >= UE5TypeTrees }

// hasInnerTag reports whether a second tag, after the count, names the struct of an array.
func (d *Dialect) hasInnerTag(t Type) bool {
	return t.Name == "Array" && t.Arg(0).Name == "Struct" && d.UE4 >= ue4InnerArrayTag && !d.hasTypeTrees()
}
