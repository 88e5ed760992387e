package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	loads       = "loads"
	losesData   = "loses-data"
	refused     = "refused"
	crashes     = "crashes"
	unsupported = "unsupported"
	untested    = "untested"
)

// statuses is in the order that the answer takes them. Up to crashes, each is worse than the one before.
var statuses = []string{loads, losesData, refused, crashes, unsupported, untested}

const loadsUncompared = "load, but their values were not compared"

// A fate ends a sentence that begins "Saves from 1.2", or "Some saves from 1.2".
type fate struct {
	some  bool
	words string
}

func (v *row) isBroken() bool {
	return v.Status == losesData || v.Status == refused || v.Status == crashes
}

func (v *row) isUncompared() bool { return v.Note == "values not compared" }

// roughFate is true of every version with that status.
func roughFate(v *row) fate {
	if v.Status == loads && v.incomplete {
		return fate{words: "were not fully tested"}
	}
	return fate{words: map[string]string{
		loads: "load", losesData: "can lose data", refused: "can be refused", crashes: "can crash or hang the game",
		unsupported: "are no longer supported", untested: "were not tested",
	}[string(v.Status)]}
}

// exactFate says as much as the findings bear out. A status can lack its finding, as a rule may be switched off.
func exactFate(v *row) fate {
	switch rough := roughFate(v); {
	case v.Status == loads && v.isUncompared() && !v.incomplete:
		return fate{words: loadsUncompared}
	case v.Status == losesData:
		return v.loss()
	case v.Status == refused:
		return fate{!v.NoneLoaded, "are refused"}
	case v.Status == crashes:
		return v.crash()
	case v.Status == unsupported && len(v.breaking(string(finding.ForwardNotRefused))) > 0:
		return fate{words: rough.words + ", but the game does not refuse them cleanly"}
	case v.Status == unsupported && v.NoneLoaded:
		return fate{words: rough.words + ", and are refused"}
	default:
		return rough
	}
}

// breaking returns the version's findings of these rules.
func (v *row) breaking(rules ...string) []*entry {
	return those(v.entries, func(e *entry) bool { return slices.Contains(rules, string(e.Rule)) })
}

func (v *row) crash() fate {
	crashed := len(v.breaking(string(finding.Forward.Rule(finding.Crash)), string(finding.RoundTrip.Rule(finding.Crash)), string(finding.Counts.Rule(finding.Crash)))) > 0
	hung := len(v.breaking(string(finding.Forward.Rule(finding.Hang)), string(finding.RoundTrip.Rule(finding.Hang)), string(finding.Counts.Rule(finding.Hang)))) > 0
	all := v.NoneLoaded && len(v.breaking(string(finding.Forward.Rule(finding.Refused)), string(finding.RoundTrip.Rule(finding.Refused)))) == 0
	switch {
	case crashed == hung:
		return fate{!all, "crash or hang the game"}
	case hung:
		return fate{!all, "hang the game"}
	}
	return fate{!all, "crash the game"}
}

func (v *row) loss() fate {
	lost, allLost := namesOf(v.breaking(string(finding.ForwardLost), string(finding.RoundTripLost)))
	wrong, allWrong := namesOf(v.breaking(string(finding.ForwardDefault)))
	if lost == nil && wrong == nil {
		return roughFate(v)
	}
	others := slices.ContainsFunc(v.entries, func(e *entry) bool {
		named := slices.Contains([]finding.Rule{finding.ForwardLost, finding.RoundTripLost, finding.ForwardDefault}, e.Rule)
		return !named && e.Severity == finding.Error && slices.Contains([]finding.Family{finding.Schema, finding.RoundTrip, finding.Forward, finding.Counts}, e.Family())
	})
	if lost == nil {
		return fate{words: "get a wrong value for " + listed(append(wrong, when(!allWrong || !allLost || others, "more"))...)}
	}
	return fate{words: "lose " + listed(append(lost, when(!allLost || others, "more"))...) +
		when(wrong != nil, ", and get a wrong value for "+listed(append(wrong, when(!allWrong, "more"))...))}
}

// namesOf names the first two things that some findings are about, and says whether that is all.
func namesOf(entries []*entry) (names []string, all bool) {
	const most = 2
	var paths []string
	for _, e := range entries {
		// A path below the finding's own is part of the same thing.
		paths = slices.Concat(paths, []string{e.Path}, those(e.AlsoPaths, func(path string) bool { return !strings.HasPrefix(path, e.Path+"/") }))
	}
	all = true
	for _, path := range paths {
		switch name := nameOf(path); {
		case slices.Contains(names, name):
		case name == "":
			all = false
		case len(names) == most:
			return names, false
		default:
			names = append(names, name)
		}
	}
	return names, all
}

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	plainName = regexp.MustCompile(`^\pL+([ _]\pL+)*$`)
	// containers are names that would say nothing as an owner.
	containers = []string{"properties", "data", "state", "root", "save", "value", "values", "fields", "globals"}
)

// nameOf turns /player/titles into "the player's titles". A name that stands alone, or is not made of words, is quoted.
func nameOf(path string) string {
	parts := those(strings.Split(path, "/"), func(part string) bool { return part != "" && part != "*" })
	if len(parts) == 0 {
		return ""
	}
	field := short(parts[len(parts)-1], 40)
	owners := those(parts[:len(parts)-1], func(name string) bool { return !slices.Contains(containers, strings.ToLower(name)) })
	if len(owners) > 0 {
		if owner := short(owners[len(owners)-1], 40); plainName.MatchString(owner) && plainName.MatchString(field) {
			isPlural := strings.HasSuffix(owner, "s") && !strings.HasSuffix(owner, "ss")
			return "the " + inWords(owner) + "'" + when(!isPlural, "s") + " " + inWords(field)
		}
	}
	return `"` + schema.Unescape(field) + `"`
}

func inWords(name string) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(name, "$1 $2"), "_", " "))
}
