package satisfactory

import (
	"bytes"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A header is the part of a file that is not compressed.
type header struct {
	value              schema.Value
	saveVersion, build int
	size               int
	hashAt             int // 0 if there is no hash
}

var headerStart = fields{field("headerVersion", unreal.I32), field("saveVersion", unreal.I32), field("buildVersion", unreal.I32)}

// headerFields returns what follows headerStart. Reading them notes where the hash is.
func headerFields(version int, hashAt *int) fields {
	return fields{}.
		when(version >= 14, field("saveName", unreal.Str)).
		when(true, field("mapName", unreal.Str), field("mapOptions", unreal.Str)).
		when(version == 2 || version == 3, field("sessionId", unreal.I32)).
		when(version >= 4, field("sessionName", unreal.Str)).
		when(version >= 3, field("playSeconds", unreal.I32)).
		when(version >= 4, field("savedAtTicks", unreal.I64)).
		when(version >= 5, field("visibility", unreal.U8)).
		when(version >= 7, field("editorObjectVersion", unreal.I32)).
		when(version >= 8, field("modMetadata", unreal.Str), field("modded", flag)).
		when(version >= 10, field("saveIdentifier", unreal.Str)).
		when(version >= 11, field("partitioned", flag)).
		when(version >= 12, field("hashed", hash(hashAt))).
		when(version >= 13, field("creative", flag)).
		when(version > newestHeaderVersion, field("unknown", untilChunks))
}

// hash gives only whether there is one, as it follows from the rest of the file. Pack fills it in.
func hash(at *int) unreal.Codec {
	return unreal.Codec{
		Read: func(d *unreal.Decoder) schema.Value {
			present := d.Bool32()
			if present {
				*at = d.Offset()
				d.Take(md5.Size)
			}
			return schema.Bool(present)
		},
		Write: func(e *unreal.Encoder, present schema.Value) {
			e.Put(unreal.Bool32, present)
			if present.Bool() {
				e.Out = append(e.Out, make([]byte, md5.Size)...)
			}
		},
	}
}

// untilChunks keeps whatever a later header version adds at its end.
var untilChunks = unreal.Codec{
	Read: func(d *unreal.Decoder) schema.Value {
		start, end := d.Offset(), d.Offset()+d.Left()
		n := bytes.Index(d.Take(d.Left()), le.AppendUint32(nil, chunkTag))
		d.Seek(start, end)
		if n < 0 {
			n = d.Left()
		}
		return d.KeepRaw(n)
	},
	Write: onlyRaw.Write,
}

func readHeader(data []byte) (header, error) {
	var h header
	d := unreal.NewDecoder(data, unreal.Dialect{}, limit.Limits{}) // nothing in a header is nested or compressed
	start := schema.Object(headerStart.read(d, nil)...)
	h.value = schema.Object(headerFields(number(start, "headerVersion"), &h.hashAt).read(d, start.Members())...)
	if err := d.Err(); err != nil {
		return header{}, fmt.Errorf("in the header, %w", err)
	}
	h.saveVersion, h.build, h.size = number(start, "saveVersion"), number(start, "buildVersion"), d.Offset()
	return h, nil
}

func writeHeader(v schema.Value) ([]byte, error) {
	e := unreal.NewEncoder(unreal.Dialect{}, schema.Value{})
	headerStart.write(e, v)
	headerFields(number(v, "headerVersion"), nil).write(e, v)
	if err := e.Err(); err != nil {
		return nil, fmt.Errorf("/header: %w", err)
	}
	return e.Out, nil
}

// number returns an integer member, or 0.
func number(object schema.Value, key string) int {
	n, _ := object.Get(key).Int()
	return int(n)
}
