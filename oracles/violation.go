package oracles

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/schema"
)

const ifMeant = "; if it is meant, say so with `compatcheck review`"

func (g *Game) familyOf(version string) finding.Family {
	if version == g.Current.Label {
		return finding.RoundTrip
	}
	return finding.Forward
}

// violated words what the trace has found.
func (g *Game) violated(version string, v trace.Violation) Failure {
	family, name := g.familyOf(version), strconv.Quote(placeName(v.Path))
	f := Failure{CauseName: v.Cause, Shown: v.Save, Case: &Case{Version: version, Save: v.Save}}
	f.Finding = Finding{Severity: Error, Version: version, Path: v.Path, At: v.At, FoundAt: v.FoundAt, Needs: v.Needs}
	if s, _ := g.Describe(version); s != nil {
		f.File = formats.FileAt(s.Root, v.At)
	}
	for _, part := range v.Parts {
		f.Extents = append(f.Extents, Extent{Part: part, Size: 1})
	}
	shown := func(value schema.Value) string { return placeName(cmp.Or(v.At, v.Path)) + ": " + value.Brief() }
	f.Loaded = shown(v.Loaded)
	if v.Given.Exists() {
		f.Saved = shown(v.Given)
	}
	loading := fmt.Sprintf("Loading a version %s save", version)
	switch v.Law {
	case trace.Loss:
		f.Rule, f.Message = family.Rule(finding.Lost), fmt.Sprintf("%s loses %s.", loading, name)
		f.Fix = "read it from where this version wrote it, and write it again" + ifMeant
		if v.Path == "" && !v.Given.Exists() {
			f.Message, f.Loaded, f.IgnoresInput = loading+" gives the same game whatever it holds.", "", true
		}
	case trace.Swap:
		f.Rule, f.Message = family.Rule(finding.Lost), fmt.Sprintf("%s puts %s at %s.", loading, name, v.FoundAt)
		f.Fix = "read and write each value under its own key" + ifMeant
	case trace.Corruption:
		f.Rule, f.Message = family.Rule(finding.Corrupted), fmt.Sprintf("%s corrupts %s.", loading, name)
		f.Fix = "keep the value as it was saved, or refuse a save that the game cannot hold" + ifMeant
	case trace.Trim:
		f.Rule, f.Severity, f.Message = family.Rule(finding.Trimmed), Warning, fmt.Sprintf("%s does not keep all of %s.", loading, name)
		f.Fix = "if a player's save can hold such a value, keep it whole"
	case trace.Drift:
		f.Rule, f.Message = finding.RoundTripDrift, fmt.Sprintf("Loading what the game has just written changes %s again.", name)
		f.Loaded += ", then " + v.Again.Brief()
		f.Fix = "read each value as it is written, convert only saves of older versions, and have a load replace what a new game starts with"
	case trace.Shape:
		f.Rule, f.Message = finding.ForwardShape, fmt.Sprintf("%s leaves %s unconverted.", loading, name)
		f.Fix = "convert it for this version too, and do not let the upgrade pass over its own errors" + ifMeant
	case trace.Leftover:
		f.Rule, f.Severity, f.Message = finding.ForwardShape, Warning, fmt.Sprintf("%s may leave %s under an old name.", loading, name)
		f.Fix = "if it was renamed, move the value"
	case trace.Refused:
		f = failedOn(f, failedOutright(family, Case{Version: version}, v.Outcome))
	case trace.Unloadable:
		f = failedOn(f, failedOutright(finding.RoundTrip, Case{Version: g.Current.Label, Real: true}, v.Outcome))
		f.Message = fmt.Sprintf("After loading a version %s save, the game writes one that it does not load%s", version, because(v.Outcome.Reason))
		f.Fix = "make the loader accept whatever the game writes"
	}
	f.Message = followedBy(f.Message, v.Detail)
	if v.Base != "" && f.Severity == Error {
		f.Message = followedBy(f.Message, "Seen with "+v.Base+".")
	}
	return f
}

// followedBy adds a sentence to a message, which may end in the game's own words.
func followedBy(message, sentence string) string {
	if message != "" && sentence != "" && !strings.HasSuffix(message, ".") {
		message += "."
	}
	return strings.TrimSpace(message + " " + sentence)
}

// failedOn gives a violation the rule and the words of a load that failed.
func failedOn(f, outright Failure) Failure {
	f.Rule, f.Message, f.Fix, f.Output, f.Loaded = outright.Rule, outright.Message, outright.Fix, outright.Output, ""
	f.Fatal, f.Breakdown = true, outright.Breakdown
	return f
}

// placeName returns the last key of a pattern, as a person would say it.
func placeName(pattern string) string {
	keys := slices.DeleteFunc(strings.Split(pattern, "/"), func(key string) bool { return key == "*" })
	// The value of a typed record goes by the record's name.
	if last := len(keys) - 1; last > 0 && keys[last] == "value" && strings.Contains(keys[last-1], "=") {
		keys = keys[:last]
	}
	if _, name, isSelector := strings.Cut(keys[len(keys)-1], "="); isSelector {
		keys[len(keys)-1], _, _ = strings.Cut(name, ",")
	}
	return nameAt(strings.Join(keys, "/"))
}

// changed words a difference between the trace and its record.
func (g *Game) changed(version string, c trace.Change) Failure {
	f := Failure{CauseName: "changed " + c.Cause, From: c.From, Shown: c.Save, Case: &Case{Version: version, Save: c.Save}}
	f.Finding = Finding{
		Rule: g.familyOf(version).Rule(finding.Changed), Severity: Error, Version: version, Path: c.Path,
		Message:  fmt.Sprintf("The loader now treats %q in a version %s save otherwise than was recorded.", placeName(c.Path), version),
		Expected: placeName(c.Path) + ": " + c.Before, Loaded: placeName(c.Path) + ": " + c.After,
		Fix: "undo the change; if it is meant, record it with `compatcheck review`",
	}
	if c.IsLoss {
		f.Rule, f.Fix = g.familyOf(version).Rule(finding.Lost), "keep every item"+ifMeant
		f.Message = fmt.Sprintf("Loading a version %s save drops items of %q that the record says it kept.", version, placeName(c.Path))
	}
	if c.When != "" {
		f.Needs = []string{c.When}
	}
	if c.Base != "" {
		f.Message += " Seen with " + c.Base + "."
	}
	return f
}
