package reports

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// tested holds the statuses that a test of a supported version can give, the best first.
var tested = finding.Statuses[slices.Index(finding.Statuses, finding.StatusLoads):]

// asListed is the order in which a report speaks of versions: those that were tested come first.
var asListed = append(slices.Clone(tested), finding.StatusUnsupported, finding.StatusUntested)

func isBroken(status finding.Status) bool {
	return status.Worse(finding.StatusLoads) != finding.StatusLoads
}

// An outcome ends a sentence that begins "Saves from 1.2", or "Some saves from 1.2".
type outcome struct {
	some  bool
	words string
	// caveat follows the words, except in the patch notes.
	caveat string
}

func (v *row) isUncompared() bool { return v.Note == NoteUncompared }

var roughWords = map[finding.Status]string{
	finding.StatusLoads:       "load",
	finding.StatusLosesData:   "can lose data",
	finding.StatusRefused:     "can be refused",
	finding.StatusCrashes:     "can crash or hang the game",
	finding.StatusUnsupported: "are no longer supported",
	finding.StatusUntested:    "were not tested",
}

// roughOutcome is true of every version with that status.
func roughOutcome(v *row) outcome {
	if v.Status == finding.StatusLoads && v.incomplete {
		return outcome{words: "were not fully tested"}
	}
	return outcome{words: roughWords[v.Status]}
}

// exactOutcome says as much as the findings bear out. A status can lack its finding, as a rule may be switched off.
func exactOutcome(v *row) outcome {
	switch rough := roughOutcome(v); {
	case v.Status == finding.StatusLoads && v.isUncompared() && !v.incomplete:
		return outcome{words: rough.words, caveat: ", but their values were not compared"}
	case v.Status == finding.StatusLosesData:
		return v.loss()
	case v.Status == finding.StatusRefused:
		return outcome{some: !v.NoneLoaded, words: "are refused"}
	case v.Status == finding.StatusCrashes:
		return v.crash()
	case v.Status == finding.StatusUnsupported && len(v.breaking(finding.ForwardNotRefused)) > 0:
		return outcome{words: rough.words + ", but the game does not refuse them cleanly"}
	case v.Status == finding.StatusUnsupported && v.NoneLoaded:
		return outcome{words: rough.words + ", and are refused"}
	default:
		return rough
	}
}

// breaking returns the version's findings of these rules.
func (v *row) breaking(rules ...finding.Rule) []*entry {
	return those(v.entries, func(e *entry) bool { return slices.Contains(rules, e.Rule) })
}

func (v *row) crash() outcome {
	shows := func(fault finding.Fault) bool {
		return len(v.breaking(finding.Forward.Rule(fault), finding.RoundTrip.Rule(fault), finding.Counts.Rule(fault))) > 0
	}
	crashed, hung := shows(finding.Crash), shows(finding.Hang)
	refusals := v.breaking(finding.Forward.Rule(finding.Refused), finding.RoundTrip.Rule(finding.Refused))
	all := v.NoneLoaded && len(refusals) == 0
	switch {
	case crashed == hung:
		return outcome{some: !all, words: "crash or hang the game"}
	case hung:
		return outcome{some: !all, words: "hang the game"}
	}
	return outcome{some: !all, words: "crash the game"}
}

func (v *row) loss() outcome {
	lost, allLost := namesOf(v.breaking(finding.ForwardLost, finding.RoundTripLost))
	wrong, allWrong := namesOf(v.breaking(finding.ForwardDefault))
	if lost == nil && wrong == nil {
		return roughOutcome(v)
	}
	others := slices.ContainsFunc(v.entries, func(e *entry) bool {
		named := slices.Contains([]finding.Rule{finding.ForwardLost, finding.RoundTripLost, finding.ForwardDefault}, e.Rule)
		ofValidSave := slices.Contains([]finding.Family{finding.Schema, finding.RoundTrip, finding.Forward, finding.Counts}, e.Family())
		return !named && ofValidSave && e.Severity == finding.Error
	})
	if lost == nil {
		return outcome{words: "get a wrong value for " + listed(append(wrong, when(!allWrong || !allLost || others, "more"))...)}
	}
	return outcome{words: "lose " + listed(append(lost, when(!allLost || others, "more"))...) +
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
