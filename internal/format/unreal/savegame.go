package unreal

import "github.com/compatcheck/compatcheck/schema"

// FileKey is the member that holds the rest of a GVAS save, where a schema describes only the properties.
const FileKey = "$file"

// SaveDialect returns the dialect that the header of a GVAS save states.
func SaveDialect(header schema.Value) Dialect {
	version := func(v schema.Value) int32 {
		if named := v.Get("version"); named.Exists() {
			v = named
		}
		n, _ := v.Int()
		return int32(n)
	}
	d := Dialect{UE4: version(header.Get("ue4")), UE5: version(header.Get("ue5")), Custom: map[string]int32{}}
	d.Doubles = d.UE5 >= UE5Doubles
	for _, m := range header.Get("customVersions").Members() {
		d.Custom[m.Key] = version(m.Value)
	}
	return d
}
