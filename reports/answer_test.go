package reports_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// history reads words such as "1.0:refused:none" and "pets/1.0.1:loads:1.0", whose last part is a parent.
func history(words string, findings ...finding.Finding) *reports.Result {
	result := &reports.Result{OK: findings == nil, Findings: findings}
	for word := range strings.FieldsSeq(words) {
		parts := append(strings.Split(word, ":"), "")
		v := tested(parts[0], parts[1])
		if kind, label, found := strings.Cut(v.Version, "/"); found {
			v.Kind, v.Version = kind, label
		}
		switch parts[2] {
		case "none":
			v.NoneLoaded = true
		case "blind":
			v.Note = "values not compared"
		default:
			v.Parent = parts[2]
		}
		if v.Status == "untested" {
			v.Cases, v.Checks = 0, nil
		}
		result.Versions = append(result.Versions, v)
	}
	return result
}

func TestAnswer(t *testing.T) {
	excused := history("1.0:loses-data 1.1:crashes 1.2:loads")
	excused.Waived, excused.Known = []finding.Finding{failure("forward/lost", "1.0", "/chests/*/maxLoot")}, []finding.Finding{failure("forward/hang", "1.1", "/a")}
	narrow := history("1:untested 2:untested")
	narrow.Only = []finding.Family{"schema"}
	search := history("a:loads")
	search.Versions[0].Checks, search.Fuzz = nil, &reports.Search{Interrupted: true}
	for _, c := range []struct {
		result *reports.Result
		want   string
	}{
		{
			history("1.0:refused:none 1.1:loses-data 1.2:loads 1.3:loads 2.0:loads", failure("forward/lost", "1.1", "/player/titles")),
			"Saves from 1.2 to 2.0 load. Saves from 1.1 lose the player's titles. Saves from 1.0 are refused. The gate fails with 1 error in the forward checks.",
		},
		{history("1.0:loads 1.1:loads 1.2:loads 1.0.1:refused:1.0 2.0:loads"), "Saves from 1.0 and 1.1 to 2.0 load. Some saves from 1.0.1 are refused. The gate passes."},
		{history("a:loads b:untested c:loads d:loads:blind"), "Saves from a and c load. Saves from d load, but their values were not compared. Saves from b were not tested. The gate passes."},
		{excused, "Saves from 1.2 load. Saves from 1.0 lose the chests' max loot. Some saves from 1.1 hang the game. The gate passes, leaving aside 1 known error and 1 waived finding."},
		{narrow, "Saves from versions 1 and 2 were not tested. The gate passes; only schema checks were asked for."},
		{history("1:loads", failure("hostile/crash", "1", "/a")), "Saves from version 1 load. The gate fails with 1 error in the hostile checks."},
		{search, "Saves from a load. The fuzzing run passes; the search was interrupted."},
		{history("a:loses-data"), "Saves from a can lose data. The gate passes."},
		{
			history("a:unsupported:none b:unsupported c:unsupported", failure("forward/not-refused", "b", "")),
			"Saves from a are no longer supported, and are refused. Saves from b are no longer supported, but the game does not refuse them cleanly. " +
				"Saves from c are no longer supported. The gate fails with 1 error in the forward checks.",
		},
		{
			history("a:loses-data b:loses-data", failure("roundtrip/lost", "b", "/x", "a"), failure("forward/lost", "a", "/y"), failure("forward/lost", "a", "/z"), failure("forward/default", "a", "/w")),
			`Saves from a lose "x", "y" and more, and get a wrong value for "w". Saves from b lose "x". The gate fails with 4 errors in the roundtrip and forward checks.`,
		},
		{history("pets/a:loads maps/a:crashes:none"), `Saves of the kind "pets" from a load. Saves of the kind "maps" from a crash or hang the game. The gate passes.`},
		{
			history("a/1:loads b/1:loads c/1:loads d/1:loads e/1:loads f/1:loads g/1:refused"),
			"Saves from 6 of the 7 versions load (a, b, c and 3 more). Saves from 1 of the 7 versions can be refused (g). The gate passes.",
		},
	} {
		assert.Equal(t, c.want, reportOn(c.result, nil).Answer())
	}
}

// TestAnswerIsTrueOfAnyHistory reads each sentence back, and holds it against the statuses.
func TestAnswerIsTrueOfAnyHistory(t *testing.T) {
	telltales := map[string]string{"load": "loads", "lose": "loses-data", "refused": "refused", "crash": "crashes", "no longer": "unsupported", "not tested": "untested"}
	statuses := []string{"loads", "loads", "loses-data", "refused", "crashes", "unsupported", "untested"}
	ranges, counted := regexp.MustCompile(`v(\d+)(?: to v(\d+))?`), regexp.MustCompile(`(\d+) of the versions between`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		result, status := &reports.Result{}, "loads"
		for i := range 1 + random.IntN(100) {
			if random.IntN(6) == 0 {
				status = statuses[random.IntN(len(statuses))]
			}
			result.Versions = append(result.Versions, tested(fmt.Sprintf("v%d", i), status))
			if status == "loses-data" {
				result.Findings = append(result.Findings, failure("forward/lost", fmt.Sprintf("v%d", i), fmt.Sprintf("/f%d", random.IntN(3))))
			}
		}
		sentences, spokenOf := strings.Split(reportOn(result, nil).Answer(), ". "), 0
		require.LessOrEqual(t, len(sentences), 7)
		for _, sentence := range sentences[:len(sentences)-1] {
			var claimed []string
			for words, status := range telltales {
				if strings.Contains(sentence, words) {
					claimed = append(claimed, status)
				}
			}
			require.Len(t, claimed, 1, sentence)
			var named []reports.Version
			for _, match := range ranges.FindAllStringSubmatch(sentence, -1) {
				from, _ := strconv.Atoi(match[1])
				to, _ := strconv.Atoi(match[2])
				named = append(named, result.Versions[from:max(from, to)+1]...)
			}
			require.False(t, slices.ContainsFunc(named, func(v reports.Version) bool { return string(v.Status) != claimed[0] }), sentence)
			n := len(named)
			if match := counted.FindStringSubmatch(sentence); match != nil {
				n, _ = strconv.Atoi(match[1])
			}
			spokenOf += n
		}
		require.Equal(t, len(result.Versions), spokenOf, sentences)
	}
}

func TestComparison(t *testing.T) {
	lost := failure("forward/lost", "a", "/x")
	waived := history("a:loses-data")
	waived.Waived = []finding.Finding{lost}
	for name, c := range map[string]struct {
		before, now          *reports.Result
		worse, better, other string
	}{
		"a fix":    {history("a:loses-data", lost), history("a:loads"), "", "Saves from a: went from loses-data to loads. No longer found: forward/lost at /x in version a.", ""},
		"a break":  {history("a:loads"), history("a:loses-data", lost), "Saves from a: went from loads to loses-data. New (error): forward/lost at /x in version a.", "", ""},
		"a waiver": {history("a:loses-data", lost), waived, "", "", "Was error, now waived: forward/lost at /x in version a."},
		"no test":  {history("a:loses-data", lost), history("a:untested"), "", "", "Saves from a: went from loses-data to untested. Not checked this time: forward/lost at /x in version a."},
		"a crash that hides a loss": {
			history("a:loses-data", lost), history("a:crashes"), "Saves from a: went from loses-data to crashes.", "", "Not checked this time: forward/lost at /x in version a.",
		},
		"versions given up": {history("a:loads b:loads c:loads"), history("b:unsupported c:loads"), "Saves from b: went from loads to unsupported. Saves from a: no longer listed.", "", ""},
		"the same fault, a version on": {
			history("a:loses-data", failure("roundtrip/lost", "a", "/x")), history("a:loses-data b:loads", lost), "", "", "Saves from b: new, loads.",
		},
	} {
		got := reportOn(c.now, c.before).Comparison()
		assert.Equal(t, []string{c.worse, c.better, c.other}, []string{strings.Join(got.Worse, " "), strings.Join(got.Better, " "), strings.Join(got.Other, " ")}, name)
	}
}
