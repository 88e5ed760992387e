package selfcheck

import (
	"cmp"
	"hash/crc32"
	"reflect"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/reports"
)

// The reader refuses a result that makes no sense, so the only one is made here, with every member set.
func fullResult() gopter.Gen {
	var result reports.Result
	fill(reflect.ValueOf(&result).Elem(), "", "")
	result.OK = false // it has an error
	return gen.Const(result)
}

var meaningful = map[string]string{"Status": "loses-data", "Severity": "error", "Rule": "forward/lost", "Version": "1.0"}

// fill gives each part a value of its own, so that a swap shows.
func fill(v reflect.Value, path, name string) {
	number := crc32.ChecksumIEEE([]byte(path)) % 10_000
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			fill(value, path+"/"+field.Name, field.Name)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), path, name)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), path, name)
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), path, name)
		}
	case reflect.Map:
		member := reflect.New(v.Type().Elem()).Elem()
		fill(member, path, name)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key").Convert(v.Type().Key()), member)
	case reflect.String:
		v.SetString(cmp.Or(meaningful[name], path))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(number + 1).Convert(v.Type()))
	}
}
