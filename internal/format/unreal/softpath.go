package unreal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// SoftPath is a reference by name. It is one text in every engine version, "/Game/Map.Map:Actor",
// so that saves compare across versions. Parts that such a text would not give back stay an object.
var SoftPath = choose(func(d *Dialect) bool { return d.UE5 >= ue5AssetPaths },
	choose(since(fortniteVersion, 192), pathOf(utf8Str, "package asset"), pathOf(Str, "package asset")),
	choose(func(d *Dialect) bool { return d.UE4 >= ue4SubPaths }, pathOf(Str, "asset"), Str))

// utf8Str has a length and no NUL.
var utf8Str = Codec{
	Read: func(d *Decoder) schema.Value { return schema.String(string(d.Take(d.Count(1)))) },
	Write: func(e *Encoder, v schema.Value) {
		e.I32(int32(len(v.Text())))
		e.Out = append(e.Out, v.Text()...)
	},
}

func pathOf(subPath Codec, names string) Codec {
	fields := append(fieldsOf(Str, names), Field{"subPath", subPath})
	parts := Record(fields...)
	return Codec{
		Type: textType,
		Read: func(d *Decoder) schema.Value {
			v := parts.Read(d)
			path := joinPath(v)
			if !slices.EqualFunc(v.Members(), splitPath(path, len(fields)), func(m schema.Member, part string) bool {
				return m.Value.Style() == 0 && m.Value.Text() == part
			}) {
				return v
			}
			return schema.String(path)
		},
		Write: func(e *Encoder, v schema.Value) {
			if v.Kind() != schema.StringValue {
				parts.Write(e, v)
				return
			}
			for i, part := range splitPath(v.Text(), len(fields)) {
				fields[i].Codec.Write(e, schema.String(part))
			}
		},
	}
}

func joinPath(parts schema.Value) string {
	path := parts.Get("asset").Text()
	if pkg := parts.Get("package"); pkg.Exists() {
		path = strings.TrimSuffix(pkg.Text()+"."+path, ".None")
	}
	if sub := parts.Get("subPath").Text(); sub != "" {
		return path + ":" + sub
	}
	return path
}

func splitPath(path string, count int) []string {
	asset, sub, _ := strings.Cut(path, ":")
	if count == 2 {
		return []string{asset, sub}
	}
	pkg, asset, _ := strings.Cut(asset, ".")
	return []string{pkg, cmp.Or(asset, "None"), sub}
}

// IsSoftPath reports whether a struct is a soft path, under its name of today or that before UE 4.18.
func IsSoftPath(structName string) bool {
	return slices.Contains([]string{"SoftObjectPath", "SoftClassPath", "StringAssetReference", "StringClassReference"}, structName)
}
