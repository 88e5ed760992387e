package reports

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// mostSentences bounds what the answer says of versions. Past it, the same is said in less detail.
const mostSentences = 6

// A sentence says what becomes of the saves of some versions.
type sentence struct {
	status finding.Status
	// text has no full stop, as the caveat may follow it.
	text, caveat string
}

// Answer returns the report's opening: which saves load, and whether the gate passes.
func (d *document) Answer() string {
	parts := each(d.sentences(), func(s sentence) string { return s.text + s.caveat + "." })
	return joined(" ", append(parts, d.Verdict())...)
}

func (d *document) sentences() []sentence {
	for _, outcomeOf := range []func(*row) outcome{exactOutcome, roughOutcome} {
		var all []sentence
		for _, k := range d.Kinds {
			all = append(all, k.sentences(k.Rows, outcomeOf)...)
		}
		if len(all) <= mostSentences {
			return all
		}
	}
	return d.sentencesAcrossKinds()
}

func (k *kind) sentences(rows []*row, outcomeOf func(*row) outcome) (all []sentence) {
	for _, g := range grouped(byStatus(rows), outcomeOf) {
		subject := k.savesFrom(g.items)
		if g.key.some {
			subject = "Some " + uncapitalised(subject)
		}
		all = append(all, sentence{g.items[0].Status, subject + " " + g.key.words, g.key.caveat})
	}
	return all
}

func (d *document) sentencesAcrossKinds() (all []sentence) {
	rows := d.Rows()
	for _, g := range grouped(byStatus(rows), roughOutcome) {
		kinds := each(distinct(g.items, func(v *row) string { return v.Kind }), func(kind string) string { return short(kind, 40) })
		text := fmt.Sprintf("Saves from %d of the %d versions %s (%s)", len(g.items), len(rows), g.key.words, someOf(3, kinds))
		all = append(all, sentence{status: g.items[0].Status, text: text})
	}
	return all
}

func byStatus(rows []*row) []*row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int {
		return slices.Index(asListed, a.Status) - slices.Index(asListed, b.Status)
	})
}

// Verdict says whether the gate passes, with all that a pass rests on.
func (d *document) Verdict() string {
	errors := inState(d.Entries, isError)
	families := familyNames(distinct(errors, (*entry).Family))
	subject := cmp.Or(when(d.ranGate(), "The gate"), "The fuzzing run")
	verdict := subject + " passes"
	if d.isIncomplete() {
		verdict = subject + " does not pass"
	}
	if len(errors) > 0 {
		verdict = fmt.Sprintf("%s fails with %s in the %s checks", subject, counted(len(errors), "error"), someOf(8, families))
	}
	aside := listed(counted(len(inState(d.Entries, isWarning)), "warning"), counted(len(d.Known), "known error"), counted(len(d.Waived), "waived finding"))
	return joined("; ",
		verdict+when(aside != "", ", leaving aside "+aside),
		when(len(d.Only) > 0, "only "+listed(familyNames(d.Only)...)+" checks were asked for"),
		when(d.Fuzz != nil && d.Fuzz.Interrupted && !d.isIncomplete(), "the search was interrupted"),
		when(d.isIncomplete(), "the run is incomplete: "+d.whyIncomplete()),
	) + "."
}

func (d *document) whyIncomplete() string {
	asClause := func(reason string) string { return short(strings.TrimSuffix(oneLine(reason), "."), 200) }
	return strings.Join(each(atMost(2, d.Incomplete), asClause), "; ")
}

// PatchNotes returns a paragraph for players. It says nothing of checks, and promises nothing that was not tested.
func (d *document) PatchNotes() string {
	parts := each(d.sentences(), func(s sentence) string {
		if isBroken(s.status) {
			return "Known issue: " + uncapitalised(s.text) + "."
		}
		return s.text + "."
	})
	return joined(" ", append(parts, d.mended()...)...)
}

// mended speaks of the versions that were broken in the baseline and now load.
func (d *document) mended() (parts []string) {
	if d.baseline == nil || d.isIncomplete() {
		return nil
	}
	for _, k := range d.Kinds {
		rows := those(k.Rows, func(v *row) bool {
			before := d.baseline.row(v.Kind, v.Label)
			return before != nil && isBroken(before.Status) && v.Status == finding.StatusLoads && !v.isUncompared()
		})
		for _, s := range k.sentences(rows, func(*row) outcome { return outcome{words: "now load correctly"} }) {
			parts = append(parts, "Fixed: "+uncapitalised(s.text)+".")
		}
	}
	return parts
}

func uncapitalised(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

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
	// A record such as type=pets, with all in its value, goes by its tag.
	if last := len(parts) - 1; last > 0 && parts[last] == "value" && strings.Contains(parts[last-1], "=") {
		parts = parts[:last]
	}
	parts = each(parts, func(part string) string { return part[strings.LastIndex(part, "=")+1:] })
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
