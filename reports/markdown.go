package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// GitHub drops a job summary of more than 1 MiB. These keep the report well within that.
const (
	mostInFull       = 50
	mostTableBytes   = 64 << 10
	mostBytesForFull = 512 << 10
)

func (d *document) writeMarkdown(out *bytes.Buffer) {
	fmt.Fprintf(out, "## Save compatibility: %s\n", strings.ToLower(d.Outcome()))
	d.markdownImpact(out)
	fmt.Fprintf(out, "\n%s\n", prose(d.Answer()))
	for _, t := range append([]table{d.matrix()}, d.Tables()...) {
		markdownSection(out, t)
	}
	rest := table{Title: "More findings", Lead: "The HTML report shows each in full.", Head: []string{"Severity", "Finding", "Replay"}}
	for i, e := range inState(d.Entries, isError, isWarning, isNote) {
		if i == 0 {
			out.WriteString("\n### Findings\n")
		}
		if i < mostInFull && out.Len() < mostBytesForFull {
			markdownFinding(out, e)
		} else {
			rest.add(string(e.State), e.Title(), when(e.Replay != "", "`"+e.Replay+"`"))
		}
	}
	if len(rest.Rows) > 0 {
		markdownSection(out, rest.compact())
	}
	fmt.Fprintf(out, "\n### For the patch notes\n\n> %s\n\nSeed %d.\n", prose(d.PatchNotes()), d.Seed)
}

func markdownSection(out *bytes.Buffer, t table) {
	fmt.Fprintf(out, "\n### %s\n%s", prose(t.Title), when(t.Lead != "", "\n"+t.Lead+"\n"))
	markdownTable(out, t, prose)
}

func markdownTable(out *bytes.Buffer, t table, spell func(string) string) {
	// A bar after a backslash ends the cell for some readers and not for others, so it is spelt without one.
	bars := strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`)
	write := func(cells []string, spell func(string) string) {
		for _, cell := range cells {
			lines := each(strings.Split(cell, "\n"), func(line string) string { return bars.Replace(spell(line)) })
			fmt.Fprintf(out, "| %s ", strings.Join(lines, "<br>"))
		}
		out.WriteString("|\n")
	}
	out.WriteString("\n")
	write(t.Head, prose)
	fmt.Fprintf(out, "%s|\n", strings.Repeat("|---", len(t.Head)))
	start := out.Len()
	for i, cells := range t.Rows {
		if out.Len()-start > mostTableBytes {
			fmt.Fprintf(out, "\nAnd %s more.\n", counted(len(t.Rows)-i, "row"))
			return
		}
		write(cells, spell)
	}
}

func markdownFinding(out *bytes.Buffer, e *entry) {
	// The word in front keeps a message from beginning a list.
	fmt.Fprintf(out, "\n#### %s\n\n**%s%s:** %s\n", prose(e.Title()), when(e.New, "new "), e.State, prose(e.Message))
	if values := e.Values(); len(values) > 0 {
		t := table{Head: each(values, func(f fact) string { return f.Label })}
		t.add(each(values, func(f fact) string { return safe(f.Lines[0]) })...)
		markdownTable(out, t, code)
	}
	for i, f := range e.Facts() {
		fmt.Fprintf(out, "%s- %s:", when(i == 0, "\n"), f.Label)
		switch {
		case f.Prose:
			fmt.Fprintln(out, "", prose(strings.Join(f.Lines, " ")))
		case len(f.Lines) == 1:
			fmt.Fprintln(out, "", code(f.Lines[0]))
		default:
			fence := fenceFor(strings.Join(f.Lines, "\n"), 3)
			fmt.Fprintf(out, "\n  %s\n", fence)
			for _, line := range f.Lines {
				fmt.Fprintln(out, " ", safe(line))
			}
			fmt.Fprintln(out, " ", fence)
		}
	}
}

var (
	tokens = regexp.MustCompile("[(]?`[^`]+`[.,;:)]*|\\S+")
	// punctuated parts a word from the marks around it that mean nothing to Markdown.
	punctuated = regexp.MustCompile(`(?s)^([("]*)(.*?)([.,;:)"']*)$`)
	plainWord  = regexp.MustCompile(`^([\pL\pM\pN]+([-./'][\pL\pM\pN]+)*…?|-)?$`)
	// linked matches the plain words of which a forge makes links all the same: hosts, issues and commits.
	linked    = regexp.MustCompile(`(?i)www\.|\pL\.\pL|gh-\d|[0-9a-f]{7}`)
	backticks = regexp.MustCompile("`+")
)

// prose keeps plain words as they are and makes code of every other. A backslash would stop
// emphasis and links, but only code also stops mentions, issue numbers, bare addresses and emoji.
func prose(text string) string {
	var words []string
	for _, token := range tokens.FindAllString(oneLine(text), -1) {
		part := punctuated.FindStringSubmatch(token)
		word := safe(part[2])
		if inner := strings.Trim(part[2], "`"); inner != "" && part[2] == "`"+inner+"`" {
			word = code(inner)
		} else if !plainWord.MatchString(word) || linked.MatchString(word) {
			word = code(word)
		}
		words = append(words, part[1]+word+part[3])
	}
	return strings.Join(words, " ")
}

func code(text string) string {
	text = cmp.Or(safe(text), " ")
	fence, pad := fenceFor(text, 1), when(strings.Contains(text, "`"), " ")
	return fence + pad + text + pad + fence
}

// fenceFor returns more backticks than the text has in a row.
func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
