package loadrules

import (
	"bytes"
	"cmp"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func count(key string, n int) schema.Member {
	return schema.Member{Key: key, Value: schema.Int(int64(n))}
}
func word(key, text string) schema.Member { return schema.Member{Key: key, Value: schema.String(text)} }

// A measurer gives the header of a decoded save, and the size of its inflated body.
type measurer func(engine.Save) (head []byte, bodySize int)

func (measure measurer) summary(save engine.Save) []schema.Member {
	c, header := takeCensus(save.Value), save.Value.Get("header")
	head, bodySize := measure(save)
	facts := []schema.Member{
		count("header_version", number(header, "headerVersion")), count("save_version", c.saveVersion), count("build_version", c.build),
		count("inflated_bytes", bodySize), word("hash", hashState(header, head, save.Data)),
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

func (measure measurer) unpacked(save engine.Save) (value schema.Value, size int) {
	head, bodySize := measure(save)
	return save.Value, len(head) + bodySize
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
	return table("mods", c.largestMods(), func(mod string) []schema.Member {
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

func (c *census) largestMods() []string { return largestFirst(c.mods, (*footprint).size) }

func (c *census) largestClasses() []string {
	return largestFirst(c.classes, func(cl *class) int { return cl.objects })
}

func (c *census) classTable() schema.Member {
	return table("classes", c.largestClasses(), func(name string) []schema.Member {
		return []schema.Member{count("objects", c.classes[name].objects), word("mod", c.classes[name].mod), word("class", name)}
	})
}

func (c *census) rawTable() schema.Member {
	return table("raw", largestFirst(c.raw, func(p *rawPart) int { return p.bytes }), func(holder string) []schema.Member {
		return []schema.Member{word("in", holder), count("parts", c.raw[holder].count), count("bytes", c.raw[holder].bytes)}
	})
}

// text stands in for the value, which for a large world runs to millions of lines.
func text(save engine.Save) string {
	const ticksASecond, secondsBefore1970 = 10_000_000, 62_135_596_800
	header := save.Value.Get("header")
	ticks, _ := header.Get("savedAtTicks").Int()
	savedAt := time.Unix(ticks/ticksASecond-secondsBefore1970, 0).UTC()
	var page strings.Builder
	fmt.Fprintf(&page, "The session %q on the map %s, saved on %s after %s of play.\n", header.Get("sessionName").Text(),
		header.Get("mapName").Text(), savedAt.Format(time.DateOnly), time.Duration(number(header, "playSeconds"))*time.Second)
	c := takeCensus(save.Value)
	classesOf := map[string][]string{}
	for _, name := range c.largestClasses() {
		cl := c.classes[name]
		classesOf[cl.mod] = append(classesOf[cl.mod], english.Sprintf("%s (%d)", shortName(name), cl.objects))
	}
	for _, mod := range c.largestMods() {
		if classes := classesOf[mod]; classes != nil {
			fmt.Fprintf(&page, "\n%s: %s\n  %s\n", mod, counted(len(classes), "class"), some(classes))
		}
	}
	page.WriteString("\nFor every object and property, add --output json.\n")
	return page.String()
}

var english = message.NewPrinter(language.English)

func counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return english.Sprintf("%d %s", n, noun)
}

// some lists the first few names.
func some(names []string) string {
	const most = 8
	if len(names) > most+1 {
		names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// largestFirst returns the keys by a size, and then by name.
func largestFirst[T any](entries map[string]T, size func(T) int) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(size(entries[b])-size(entries[a]), strings.Compare(a, b))
	})
}

func (f *footprint) size() int {
	return f.objects + f.parts + f.lightweight + f.references + f.inRawBytes
}

func (f *footprint) String() string {
	parts := []string{counted(f.objects, "object")}
	if f.parts > 0 {
		parts[0] += " with " + counted(f.parts, "component") + " of other classes"
	}
	if f.lightweight > 0 {
		parts = append(parts, counted(f.lightweight, "lightweight buildable"))
	}
	parts = append(parts, counted(f.references, "reference")+" from the rest of the world")
	if f.inRawBytes > 0 {
		parts = append(parts, counted(f.inRawBytes, "mention")+" in bytes left raw")
	}
	return some(parts)
}
