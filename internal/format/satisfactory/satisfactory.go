package satisfactory

import (
	"bytes"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "satisfactory".
var Definition = format.Definition{
	Name: "satisfactory", Title: "Satisfactory", Extension: ".sav",
	New:      func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	RawBytes: unreal.RawBytes,
	Engine:   loadrules.Engine(measure),
}

// measure takes a save that has been decoded, so its chunks hold what they state.
func measure(save engine.Save) (head []byte, bodySize int) {
	h, _ := readHeader(save.Data)
	if h.saveVersion < sinceChunks {
		return save.Data[:h.size], len(save.Data) - h.size
	}
	_, bodySize, _ = findChunks(save.Data, h.size, save.Limits)
	return save.Data[:h.size], bodySize
}

// Codec is the codec. Its files describe themselves, so it ignores the type that it is given.
type Codec struct {
	Limits limit.Limits
	sample *[]byte
}

// Like returns the format set to keep the sample's compressed bytes for each
// chunk whose content is still the same. An unchanged save then comes back byte for byte.
func (f Codec) Like(sample []byte) format.Codec { return Codec{f.Limits, &sample} }

// Sniff reports whether data starts like a save. There is no magic number, so it goes by the versions and what follows them.
func (Codec) Sniff(data []byte) bool {
	const mapNameWithin, chunkWithin = 512, 1 << 20
	if len(data) < 16 {
		return false
	}
	header, save := le.Uint32(data), le.Uint32(data[4:])
	if header < 1 || header > 4*newestHeaderVersion || save < 1 || save > 4*newestSaveVersion {
		return false
	}
	return bytes.Contains(data[:min(len(data), mapNameWithin)], []byte("Persistent_Level\x00")) ||
		bytes.Contains(data[:min(len(data), chunkWithin)], le.AppendUint32(nil, chunkTag))
}

// Decode reads a save, with every property of every object.
func (f Codec) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	h, body, err := f.unpack(data)
	if err != nil {
		return schema.Value{}, err
	}
	save, err := readBody(h, body, f.Limits)
	switch {
	case err == nil:
		return save, nil
	case h.saveVersion > newestSaveVersion && !errors.Is(err, limit.ErrExceeded):
		return save, fmt.Errorf("save version %d is newer than %d, the last whose layout is known: in the inflated body, %w", h.saveVersion, newestSaveVersion, err)
	}
	return save, fmt.Errorf("in the inflated body, %w", err)
}

// Encode writes a save, and works out every size and the hash anew.
func (f Codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	head, err := writeHeader(v.Get("header"))
	if err != nil {
		return nil, err
	}
	body, err := writeBody(v)
	if err != nil {
		return nil, err
	}
	return f.Pack(head, body)
}

// Unpack splits a file into its header and its inflated body.
func (f Codec) Unpack(data []byte) (head, body []byte, err error) {
	h, body, err := f.unpack(data)
	return data[:h.size:h.size], body, err
}

func (f Codec) unpack(data []byte) (header, []byte, error) {
	h, err := readHeader(data)
	if err != nil {
		return header{}, nil, err
	}
	if h.saveVersion < sinceChunks {
		return h, data[h.size:], nil
	}
	body, err := inflateAll(data, h.size, f.Limits)
	return h, body, err
}

// Pack is the reverse of [Codec.Unpack]. The body need not be valid.
func (f Codec) Pack(head, body []byte) ([]byte, error) {
	h, err := readHeader(head)
	if err != nil {
		return nil, err
	}
	if h.saveVersion < sinceChunks {
		return slices.Concat(head, body), nil
	}
	old, oldChunks := f.original(h)
	withCodec := h.saveVersion >= sinceUE5
	if oldChunks != nil {
		withCodec = bytes.HasPrefix(oldChunks[0].framed, []byte(unreal.ChunkTag))
	}
	file := appendChunks(slices.Clone(head), body, withCodec, oldChunks)
	switch chunks := file[len(head):]; {
	case h.hashAt == 0:
	case old.hashAt != 0 && bytes.Equal(chunks, (*f.sample)[old.size:]):
		copy(file[h.hashAt:], (*f.sample)[old.hashAt:][:md5.Size]) // even if an editor left it stale
	default:
		sum := md5.Sum(chunks) //nolint:gosec // the format's own checksum
		copy(file[h.hashAt:], sum[:])
	}
	return file, nil
}

// original returns the parts of the sample, if there is a sound one of the same save version.
func (f Codec) original(h header) (header, []chunk) {
	if f.sample == nil {
		return header{}, nil
	}
	old, err := readHeader(*f.sample)
	if err != nil || old.saveVersion != h.saveVersion {
		return header{}, nil
	}
	chunks, _, _ := findChunks(*f.sample, old.size, f.Limits) // of a damaged sample, none is kept
	return old, chunks
}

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
