package loadrules

import (
	"cmp"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func (encode encoder) summary(save engine.Save) []schema.Member {
	v := whole(save.Value)
	header := v.Get("header")
	var facts []schema.Member
	add := func(key string, fact schema.Value) {
		if fact.Exists() {
			facts = append(facts, schema.Member{Key: key, Value: fact})
		}
	}
	add("wrapper", schema.String(wrapperName(v.Get("wrapper"))))
	if v.At("/wrapper/compression").Exists() {
		_, size := encode.unpacked(save)
		add("decoded_bytes", number(size))
	}
	add("save_game_version", header.Get("saveVersion"))
	if header.Get("engine").Exists() {
		add("package_version_ue4", header.Get("ue4"))
		add("package_version_ue5", header.Get("ue5"))
		add("engine_version", schema.String(engineRelease(v)))
		const studiosOwnBuild = 1 << 31
		changelist, _ := header.At("/engine/changelist").Int()
		add("engine_changelist", schema.Int(changelist&^studiosOwnBuild))
	}
	add("custom_version_count", number(len(header.Get("customVersions").Members())))
	add("save_class", header.Get("class"))
	add("top_level_property_count", number(len(v.Get("properties").Members())))
	return facts
}

func (encode encoder) unpacked(save engine.Save) (value schema.Value, size int) {
	v := whole(save.Value)
	if !v.At("/wrapper/compression").Exists() {
		return v, len(save.Data)
	}
	plain, _ := encode(v.With("wrapper", schema.Value{}), nil) // what was decoded can be encoded
	return v, len(plain)
}

func number(n int) schema.Value { return schema.Int(int64(n)) }

func wrapperName(wrapper schema.Value) string {
	if wrapper.Get("lead").Exists() {
		return cmp.Or(wrapper.Get("compression").Text(), "none") + ", after bytes of the game's own that may hold a checksum"
	}
	return cmp.Or(wrapper.Get("compression").Text(), "none")
}

func engineRelease(save schema.Value) string {
	release := save.At("/header/engine")
	if !release.Exists() {
		return "of unknown version"
	}
	return fmt.Sprintf("%s.%s.%s", release.Get("major"), release.Get("minor"), release.Get("patch"))
}
