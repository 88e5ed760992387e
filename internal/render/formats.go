package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/reports"
)

// Formats lists the forms that a report can take.
var Formats = []string{"text", "json", "markdown", "html", "junit", "sarif", "github"}

// A Text writes a command's own text, in place of the report's.
type Text func(io.Writer, reports.Style) error

// Render returns the text, made safe for a CI log.
func (text Text) Render(style reports.Style) ([]byte, error) {
	var out bytes.Buffer
	err := text(&out, style)
	return cilog.Text(out.Bytes()), err
}

// JSON returns any command's result, made safe for a CI log.
func JSON(result any) ([]byte, error) {
	var out bytes.Buffer
	err := reports.WriteJSON(&out, result)
	return cilog.JSON(out.Bytes()), err
}

// Render returns the report in a format, made safe for a CI log. If text is not nil, it is what the text format gives.
func (r *Report) Render(format string, style reports.Style, text Text) ([]byte, error) {
	var out bytes.Buffer
	var err error
	escape := cilog.Text
	switch format {
	case "text":
		if text != nil {
			return text.Render(style)
		}
		r.writeText(&out, style)
	case "markdown":
		r.writeMarkdown(&out)
	case "json":
		return JSON(r.stored())
	case "html":
		escape, err = cilog.Markup, r.writeHTML(&out)
	case "junit":
		escape, err = cilog.Markup, r.writeJUnit(&out)
	case "sarif":
		escape, err = cilog.JSON, r.writeSARIF(&out)
	case "github":
		r.writeGitHub(&out)
		escape = cilog.Annotations
	default:
		err = fmt.Errorf("there is no format %q%s", format, suggest.Hint(format, Formats))
	}
	return escape(out.Bytes()), err
}

// stored is a result that can be read again, with the report's own words for scripts.
func (r *Report) stored() any {
	return struct {
		ResultFormat int `json:"resultFormat"`
		*reports.Result
		Answer        string      `json:"answer"`
		PatchNotes    string      `json:"patchNotes"`
		SinceBaseline *comparison `json:"sinceBaseline,omitempty"`
	}{results.Format, r.Result, r.Answer(), r.PatchNotes(), r.Comparison}
}

// Repeatable returns a result without what can differ between two runs of one seed.
func Repeatable(result *reports.Result) *reports.Result {
	same := *result
	same.Saves, same.Versions = nil, slices.Clone(result.Versions)
	for i := range same.Versions {
		same.Versions[i].Measured = nil
	}
	return &same
}
