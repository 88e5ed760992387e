package satisfactory

import (
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A contentReader reads the content of the objects of one era: their properties, and what their class adds.
type contentReader struct {
	*unreal.Decoder
	era     era
	known   []classLayout
	byClass map[string]layouts
}

// read appends the content to an object's members, or if it cannot be decoded, one raw member.
func (c *contentReader) read(content span, entry []schema.Member) []schema.Member {
	var members []schema.Member
	c.Seek(content.start, content.end)
	_, fits := c.Try(c.Left(), unreal.Codec{Read: func(*unreal.Decoder) schema.Value {
		members = c.decode(entry)
		return schema.Null()
	}})
	if !fits {
		return append(entry, schema.Member{Key: "content", Value: c.KeepRaw(c.Left())})
	}
	return members
}

func (c *contentReader) decode(members []schema.Member) []schema.Member {
	class, isActor := members[classAt].Value.Text(), members[actorAt].Value.Bool()
	if isActor {
		members = actorLinks.read(c.Decoder, members)
	}
	if c.era.ue5 >= unreal.UE5ControlBytes && c.U8() != 0 {
		c.Fail("the object is serialised in an unknown way")
	}
	members = append(members, schema.Member{Key: "properties", Value: c.Properties(class)})
	members = objectGUID.read(c.Decoder, members)
	candidates := componentLayouts
	if isActor {
		candidates = c.layoutsOf(class)
	}
	if native := candidates.read(c.Decoder); native.Exists() {
		members = append(members, schema.Member{Key: "native", Value: native})
	}
	return members
}

func (c *contentReader) layoutsOf(class string) layouts {
	suitable, known := c.byClass[class]
	if !known {
		for _, l := range c.known {
			if l.suits(class) {
				suitable = append(suitable, l.fields)
			}
		}
		c.byClass[class] = suitable
	}
	return suitable
}

// A contentWriter is the reverse of a contentReader.
type contentWriter struct {
	*unreal.Encoder
	era    era
	native unreal.Codec
}

func newContentWriter(a era, build int, types schema.Value) *contentWriter {
	all := componentLayouts[:1:1]
	for _, l := range classLayouts(a.version) {
		all = append(all, l.fields)
	}
	return &contentWriter{unreal.NewEncoder(a.dialect(build), types), a, all.codec()}
}

func (c *contentWriter) write(object schema.Value) {
	if raw := object.Get("content"); raw.Exists() {
		c.Put(onlyRaw, raw)
		return
	}
	if object.Get("actor").Bool() {
		actorLinks.write(c.Encoder, object)
	}
	if c.era.ue5 >= unreal.UE5ControlBytes {
		c.U8(0)
	}
	c.Put(unreal.Properties(object.Get("class").Text()), object.Get("properties"))
	objectGUID.write(c.Encoder, object)
	c.Put(c.native, object.Get("native"))
}
