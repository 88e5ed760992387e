package inspect

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/compatcheck/compatcheck/schema"
)

// factsAsText writes a row for each fact, and below those a block for each object or list of objects.
func factsAsText(facts []schema.Member) string {
	var rows, blocks strings.Builder
	for _, fact := range facts {
		name, items := label(fact.Key), fact.Value.Items()
		switch {
		case len(fact.Value.Members()) > 0:
			fmt.Fprintf(&blocks, "\n%s\n", name)
			for _, m := range fact.Value.Members() {
				fmt.Fprintf(&blocks, "  %s\t%s\n", cell(schema.String(m.Key)), cell(m.Value))
			}
		case len(items) > 0 && items[0].Kind() == schema.ObjectValue:
			fmt.Fprintf(&blocks, "\n%s\n%s", name, tableOf(items))
		default:
			fmt.Fprintf(&rows, "%s\t%s\n", name, cell(fact.Value))
		}
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, rows.String(), blocks.String())
	_ = table.Flush() // a builder takes all
	return text.String()
}

func tableOf(objects []schema.Value) string {
	const mostRows = 25
	columns := objects[0].Members()
	row := func(text func(key string) string) string {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = text(column.Key)
		}
		return "  " + strings.Join(cells, "\t") + "\n"
	}
	var table strings.Builder
	table.WriteString(row(label))
	for _, object := range objects[:min(len(objects), mostRows)] {
		table.WriteString(row(func(key string) string { return cell(object.Get(key)) }))
	}
	if more := len(objects) - mostRows; more > 0 {
		fmt.Fprintf(&table, "  and %d more; --output json lists all\n", more)
	}
	return table.String()
}

func label(key string) string { return strings.ReplaceAll(key, "_", " ") }

// cell returns a value on one line, which a terminal will not obey.
func cell(v schema.Value) string {
	switch {
	case !v.Exists():
		return ""
	case v.Kind() != schema.ListValue:
		return strings.NewReplacer("\n", " ", "\t", " ").Replace(printableText(v.Key()))
	case len(v.Items()) == 0:
		return "none"
	}
	parts := make([]string, len(v.Items()))
	for i, item := range v.Items() {
		parts[i] = cell(item)
	}
	return strings.Join(parts, ", ")
}

func printableText(text string) string {
	return string(printable([]byte(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text))))
}
