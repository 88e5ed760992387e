package satisfactory

import (
	"fmt"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// An era decides how an object's content is written. One file mixes them, as
// a level that has not been loaded since an update keeps its old bytes.
type era struct{ version, ue5 int }

// eraOf takes the nearest version data, which an object from before it must not inherit.
func eraOf(version int, versionData schema.Value) era {
	switch {
	case version < sinceUE5:
		return era{version, 0}
	case version < sinceVersionData:
		return era{version, oldTagsUE5}
	case versionData.Exists():
		return era{version, number(versionData, "ue5")}
	}
	return era{version, firstNamedInUse}
}

func nearest(inner, outer schema.Value) schema.Value {
	if inner.Exists() {
		return inner
	}
	return outer
}

// String is the era's key in a save's table of types.
func (a era) String() string {
	if a.version < sinceVersionData {
		return strconv.Itoa(a.version)
	}
	return fmt.Sprintf("%d-%d", a.version, a.ue5)
}

func (a era) dialect(build int) unreal.Dialect {
	dialect := unreal.Dialect{
		UE4: lastUE4, UE5: int32(a.ue5), Doubles: a.version >= sinceUE5,
		Object: ref, Natives: nativeStructs(a.version), Hints: structHints,
	}
	if a.ue5 < firstNamedInUse {
		dialect.Custom = map[string]int32{unreal.EditorVersion: editorVersionOf(build)}
	}
	return dialect
}

// editorVersionOf tells whether text with no history may hold a string, which it does from version 32.
func editorVersionOf(build int) int32 {
	const firstBuild, earlyBuild, before, after = 140822, 139650, 31, 38
	if build < firstBuild && build != earlyBuild {
		return before
	}
	return after
}

var versionData = unreal.Record(
	field("layout", unreal.U32), field("ue4", unreal.I32), field("ue5", unreal.I32), field("licensee", unreal.I32),
	field("major", unreal.U16), field("minor", unreal.U16), field("patch", unreal.U16), field("changelist", unreal.U32), field("branch", unreal.Str),
	field("customVersions", listOf(field("guid", unreal.Guid), field("version", unreal.I32))))
