package loadrules

import (
	"bytes"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"maps"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func count(key string, n int) schema.Member {
	return schema.Member{Key: key, Value: schema.Int(int64(n))}
}
func word(key, text string) schema.Member { return schema.Member{Key: key, Value: schema.String(text)} }

// An unpacker splits a decoded save into its header and its inflated body.
type unpacker func(engine.Save) (head, body []byte)

func (unpack unpacker) summary(save engine.Save) []schema.Member {
	c, header := takeCensus(save.Value), save.Value.Get("header")
	head, body := unpack(save)
	facts := []schema.Member{
		count("header_version", number(header, "headerVersion")), count("save_version", c.saveVersion), count("build_version", c.build),
		count("inflated_bytes", len(body)), word("hash", hashState(header, head, save.Data)),
		count("level_count", c.levels), count("object_count", c.objects), count("actor_count", c.actors), count("class_count", len(c.classes)),
		count("reference_count", c.references), count("destroyed_actor_count", c.destroyed),
		{Key: "modded", Value: schema.Bool(number(header, "modded") != 0 || header.Get("modded").Bool() || len(c.mods) > 0)},
		count("listed_mod_count", len(c.listed.versions)),
	}
	var versions []schema.Member
	for _, version := range slices.Sorted(maps.Keys(c.objectVersions)) {
		versions = append(versions, count(strconv.Itoa(version), c.objectVersions[version]))
	}
	if versions != nil {
		facts = append(facts, schema.Member{Key: "objects_by_version", Value: schema.Object(versions...)})
	}
	return append(facts, c.modTable(), c.classTable(), c.rawTable())
}

func (unpack unpacker) unpacked(save engine.Save) (value schema.Value, size int) {
	head, body := unpack(save)
	return save.Value, len(head) + len(body)
}

func hashState(header schema.Value, head, file []byte) string {
	if !header.Get("hashed").Bool() {
		return "none"
	}
	if sum := md5.Sum(file[len(head):]); bytes.Contains(head, sum[:]) { //nolint:gosec // the format's own checksum
		return "matches"
	}
	return "stale"
}

func table(key string, names []string, row func(name string) []schema.Member) schema.Member {
	rows := make([]schema.Value, len(names))
	for i, name := range names {
		rows[i] = schema.Object(row(name)...)
	}
	return schema.Member{Key: key, Value: schema.List(rows...)}
}

func (c *census) modTable() schema.Member {
	return table("mods", largestFirst(c.mods, (*footprint).size), func(mod string) []schema.Member {
		f, version := c.mods[mod], c.listed.versions[mod]
		if !c.listed.has(mod) {
			version = "unlisted"
		}
		return []schema.Member{
			word("mod", mod), word("version", version), count("objects", f.objects), count("components", f.parts),
			count("lightweight", f.lightweight), count("references", f.references), count("in_raw_bytes", f.inRawBytes),
		}
	})
}

func (cl *class) size() int { return cl.objects }

func (c *census) classTable() schema.Member {
	return table("classes", largestFirst(c.classes, (*class).size), func(name string) []schema.Member {
		return []schema.Member{count("objects", c.classes[name].objects), word("mod", c.classes[name].mod), word("class", name)}
	})
}

func (c *census) rawTable() schema.Member {
	return table("raw", largestFirst(c.raw, func(p *rawPart) int { return p.bytes }), func(holder string) []schema.Member {
		return []schema.Member{word("in", holder), count("parts", c.raw[holder].count), count("bytes", c.raw[holder].bytes)}
	})
}
