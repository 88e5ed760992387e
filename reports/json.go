package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
)

// ResultFormat is the format that this release writes, and the latest that it reads.
// It rises only when a member of a report changes its meaning or goes.
const ResultFormat = 1

// WriteJSON writes a report, or any other value, as indented JSON. A nil list
// is written as [], and the reports of this package start with "resultFormat".
func WriteJSON(w io.Writer, report any) error {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(withEmptyLists(reflect.ValueOf(&report).Elem()).Interface()); err != nil {
		return err
	}
	data := compact.Bytes()
	if members, isObject := bytes.CutPrefix(data, []byte("{")); isObject && isReport(report) {
		data = fmt.Appendf(nil, `{"resultFormat":%d,%s`, ResultFormat, members)
	}
	if err := json.Indent(&indented, data, "", "  "); err != nil {
		return err
	}
	_, err := indented.WriteTo(w)
	return err
}

// JSON returns any command's result, made safe for a CI log.
func JSON(result any) ([]byte, error) {
	var out bytes.Buffer
	err := WriteJSON(&out, result)
	return cilog.JSON(out.Bytes()), err
}

func isReport(v any) bool {
	switch v.(type) {
	case Result, *Result, Replay, *Replay, Scan, *Scan, Diff, *Diff, Bisection, *Bisection, Diagnosis, *Diagnosis:
		return true
	default:
		return false
	}
}

// withEmptyLists returns a copy of v that has an empty slice for each nil one.
func withEmptyLists(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	switch kind := v.Kind(); {
	case v.Type().Implements(reflect.TypeFor[json.Marshaler]()):
	case kind == reflect.Interface && !v.IsNil():
		clone.Set(withEmptyLists(v.Elem()))
	case kind == reflect.Pointer && !v.IsNil():
		clone.Set(withEmptyLists(v.Elem()).Addr())
	case kind == reflect.Slice:
		clone.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			clone.Index(i).Set(withEmptyLists(v.Index(i)))
		}
	case kind == reflect.Map && !v.IsNil():
		clone.Set(reflect.MakeMap(v.Type()))
		for key, member := range v.Seq2() {
			clone.SetMapIndex(key, withEmptyLists(member))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := clone.Field(i); field.CanSet() {
				field.Set(withEmptyLists(field))
			}
		}
	}
	return clone
}
