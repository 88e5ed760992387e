package reports

import (
	"bytes"
	"fmt"
	"io"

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
