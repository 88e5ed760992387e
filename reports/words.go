package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// safe returns one line that holds nothing but visible text, and nothing that XML forbids.
func safe(s string) string {
	const longest = 5000
	return termtext.Cut(nonCharacters.Replace(termtext.Safe(s)), longest)
}

var nonCharacters = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`)

func short(s string, columns int) string { return termtext.Cut(safe(s), columns) }

// nonEmpty leaves out the parts that are "".
func nonEmpty(parts ...string) []string {
	return those(parts, func(s string) bool { return s != "" })
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(nonEmpty(parts...), separator)
}

// listed returns "a, b and c".
func listed(parts ...string) string {
	parts = nonEmpty(parts...)
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// counted returns "1 error" or "2 errors", and "" for none.
func counted(n int, noun string) string {
	if n > 1 {
		noun += "s"
	}
	return when(n > 0, fmt.Sprintf("%d %s", n, noun))
}

// labelled returns "2 fixed", and "" for none.
func labelled(n int, state string) string { return when(n > 0, fmt.Sprintf("%d %s", n, state)) }

func oneLine(prose string) string { return strings.Join(strings.Fields(prose), " ") }

func when(condition bool, words string) string {
	if condition {
		return words
	}
	return ""
}

// atMost cuts a list short, and says how much is left out.
func atMost(n int, lines []string) []string {
	if len(lines) <= n+1 {
		return lines
	}
	return append(slices.Clone(lines[:n]), fmt.Sprintf("and %d more", len(lines)-n))
}

// someOf returns "a, b and 3 more".
func someOf(n int, names []string) string {
	if len(names) > n+1 {
		names = append(slices.Clone(names[:n]), fmt.Sprintf("%d more", len(names)-n))
	}
	return listed(names...)
}

func familyNames(families []finding.Family) []string {
	return each(families, func(f finding.Family) string { return string(f) })
}

func share(c Count) string {
	return when(c.Total > 0, fmt.Sprintf("%d/%d", c.Covered, c.Total))
}

func size(bytes int64) string {
	switch n := float64(bytes); {
	case n < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KB", n/(1<<10))
	default:
		return fmt.Sprintf("%.1f MB", n/(1<<20))
	}
}

func duration(micros int64) string {
	switch ms := float64(micros) / 1000; {
	case ms < 10:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.1f s", ms/1000)
	}
}

// spans names some of a kind's versions in a few words: "1.0, 1.2 to 1.9 and 2.1". A range leaves none out.
func (k *kind) spans(chosen []*row) string {
	words, _ := k.spansOrCount(chosen)
	return words
}

// spansOrCount counts the versions if they are too scattered to name.
func (k *kind) spansOrCount(chosen []*row) (words string, isCount bool) {
	const mostParts, longestLabel = 4, 40
	var runs [][]string
	for i, v := range k.Rows {
		if !slices.Contains(chosen, v) {
			continue
		}
		if i == 0 || !slices.Contains(chosen, k.Rows[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], short(v.Label, longestLabel))
	}
	var parts []string
	for _, run := range runs {
		if len(run) > 2 {
			run = []string{run[0] + " to " + run[len(run)-1]}
		}
		parts = append(parts, run...)
	}
	if all := slices.Concat(runs...); len(parts) > mostParts {
		return fmt.Sprintf("%d of the versions between %s and %s", len(all), all[0], all[len(all)-1]), true
	}
	return listed(parts...), false
}

// savesFrom begins a sentence. A bare number needs the word "version" to be read as one.
func (k *kind) savesFrom(rows []*row) string {
	labels, isCount := k.spansOrCount(rows)
	if strings.Trim(rows[0].Label, "0123456789") == "" && !isCount {
		labels = "version" + when(len(rows) > 1, "s") + " " + labels
	}
	return joined(" ", "Saves", when(k.Name != "", `of the kind "`+short(k.Name, 40)+`"`), "from", labels)
}
