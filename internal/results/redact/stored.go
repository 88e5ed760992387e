package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// quoted matches text in quotes, perhaps cut short, and the colon that makes it a key.
var quoted = regexp.MustCompile(`"((?:[^"\\\n…]|\\.)*)(?:"(:)?|…)|\B'([^'\n]*)'\B`)

// Stored redacts a result that was stored as it was found. Its project may not be at hand,
// so all text that its own saves hold, or that it quotes, is taken for a player's.
func Stored(result *reports.Result) {
	if result.Redacted {
		return
	}
	r := New()
	for _, text := range result.Saves {
		r.AddSave(formats.SingleFile([]byte(text)), nil, nil)
	}
	for _, f := range slices.Concat(result.Findings, result.Known, result.Waived) {
		r.addStoredFinding(f)
	}
	for _, v := range result.Versions {
		r.AddPublic(v.Version)
		r.AddPublic(v.Changes...)
		if v.Coverage != nil {
			r.addQuoted(v.Coverage.Missed...)
		}
	}
	for _, skip := range result.Skipped {
		r.addQuoted(skip.Reason)
	}
	r.Value(result)
}

func (r *Redactor) addStoredFinding(f finding.Finding) {
	r.AddPublic(f.Path)
	// The messages of other findings quote only the names of fields.
	if f.Saved+f.Expected+f.Loaded == "" && (f.Family() != finding.Schema || f.Rule == finding.SchemaSaveMisfit || f.Rule == finding.SchemaConversionFailed) {
		r.addQuoted(f.Message)
	}
	r.addQuoted(f.Saved, f.Expected, f.Loaded, f.Declare, stackFrame.ReplaceAllString(f.Output, ""))
	r.addQuoted(f.Needs...)
	for segment := range strings.SplitSeq(f.At, "/") {
		r.addKey(schema.Unescape(segment[strings.Index(segment, "=")+1:]), nil)
	}
}

func (r *Redactor) addQuoted(texts ...string) {
	for _, text := range texts {
		for _, match := range quoted.FindAllStringSubmatch(text, -1) {
			if isKey := match[2] != ""; !isKey || !memberName.MatchString(match[1]) {
				r.addText(match[1] + match[3])
			}
		}
	}
}
