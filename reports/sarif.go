package reports

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

type object = map[string]any

func (d *document) writeSARIF(out *bytes.Buffer) error {
	var described, found []object
	index := map[finding.Rule]int{}
	for _, e := range d.Entries {
		if _, seen := index[e.Rule]; !seen {
			index[e.Rule] = len(described)
			described = append(described, sarifRule(e))
		}
		found = append(found, d.sarifResult(e, index[e.Rule]))
	}
	run := object{
		"tool":       object{"driver": object{"name": "compatcheck", "version": d.Tool, "rules": described}},
		"results":    found,
		"properties": object{"answer": safe(d.Answer()), "seed": d.Seed},
	}
	if d.isIncomplete() {
		run["invocations"] = []object{d.sarifFailedInvocation()}
	}
	return WriteJSON(out, object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run}})
}

// sarifFailedInvocation tells a viewer that a finding which is missing may not have been fixed.
func (d *document) sarifFailedInvocation() object {
	var notifications []object
	for _, reason := range d.Incomplete {
		notifications = append(notifications, object{"level": isError, "message": sarifText("The run is incomplete: " + safe(oneLine(reason)))})
	}
	return object{"executionSuccessful": false, "toolExecutionNotifications": notifications}
}

// sarifSyntax escapes what a viewer would take for a link or a placeholder.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(lines ...string) object {
	return object{"text": sarifSyntax.Replace(joined("\n", lines...))}
}

func sarifRule(e *entry) object {
	rule, known := finding.Find(e.Rule)
	if !known {
		return object{"id": safe(string(e.Rule))} // of a later release
	}
	return object{
		"id": rule.Name, "shortDescription": sarifText(rule.Summary() + "."), "fullDescription": sarifText(rule.Meaning),
		"help": sarifText("Example: "+rule.Example, "Fix: "+rule.Fix), "defaultConfiguration": object{"level": rule.Severity},
	}
}

func (d *document) sarifResult(e *entry, ruleIndex int) object {
	location := object{"logicalLocations": []object{{"fullyQualifiedName": safe(joined(" ", e.Kind, e.Version, cmp.Or(e.Path, "/")))}}}
	if file, line := d.place(e); file != "" {
		location["physicalLocation"] = object{
			"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": line},
		}
	}
	result := object{
		"ruleId": safe(string(e.Rule)), "ruleIndex": ruleIndex, "level": e.State, "locations": []object{location},
		"message": sarifText(e.plainLines()...), "partialFingerprints": object{"compatcheckId/v1": safe(e.ID)},
	}
	if e.isExcused() {
		// A note as well, since not every viewer honours a suppression.
		result["level"], result["suppressions"] = isNote, []object{{"kind": "external", "justification": safe(e.excuse())}}
	}
	if d.baseline != nil {
		result["baselineState"] = cmp.Or(when(e.New, "new"), "unchanged")
	}
	return result
}
