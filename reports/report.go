package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

// Formats lists the forms that a [Report] can take.
var Formats = []string{"text", "json", "markdown", "html", "junit", "sarif", "github"}

// A Report is the release report on the result of a check or a search.
type Report struct {
	Result *Result
	// Baseline, if set, is an earlier release's result, to compare with.
	Baseline *Result
	// Tool is compatcheck's own version.
	Tool string
	// Text, if set, is what the text format gives.
	Text Text
}

// A Text writes a command's own text, as [Result.WriteText] does.
type Text func(io.Writer, Style) error

// Render returns the text, made safe for a CI log.
func (write Text) Render(style Style) ([]byte, error) {
	var out bytes.Buffer
	err := write(&out, style)
	return cilog.Text(out.Bytes()), err
}

// Render returns the report in one of the [Formats], made safe for a CI log.
func (r Report) Render(format string, style Style) ([]byte, error) {
	if format == "text" && r.Text != nil {
		return r.Text.Render(style)
	}
	d := r.document()
	var out bytes.Buffer
	var err error
	escape := cilog.Text
	switch format {
	case "text":
		d.writeText(&out, style)
	case "markdown":
		d.writeMarkdown(&out)
	case "json":
		return JSON(d.stored())
	case "html":
		escape, err = cilog.Markup, d.writeHTML(&out)
	case "junit":
		escape, err = cilog.Markup, d.writeJUnit(&out)
	case "sarif":
		escape, err = cilog.JSON, d.writeSARIF(&out)
	case "github":
		d.writeGitHub(&out)
		escape = cilog.Annotations
	default:
		err = fmt.Errorf("there is no format %q%s", format, suggest.Hint(format, Formats))
	}
	return escape(out.Bytes()), err
}

// stored is a result that can be read again, with the report's own words for scripts.
func (d *document) stored() any {
	return struct {
		ResultFormat int `json:"resultFormat"`
		*Result
		Answer        string      `json:"answer"`
		PatchNotes    string      `json:"patchNotes"`
		SinceBaseline *comparison `json:"sinceBaseline,omitempty"`
	}{ResultFormat, d.Result, d.Answer(), d.PatchNotes(), d.Comparison}
}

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
	case Result, *Result, Replay, *Replay, Scan, *Scan, Diff, *Diff, Bisection, *Bisection, Diagnosis, *Diagnosis, Trace, *Trace, Review, *Review, Fetch, *Fetch:
		return true
	}
	return false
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
		for _, field := range clone.Fields() {
			if field.CanSet() {
				field.Set(withEmptyLists(field))
			}
		}
	}
	return clone
}
