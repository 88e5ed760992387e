package inspect

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// MarshalJSON writes the format, the summary and the value, if there is one.
// Integers are exact, and numbers that JSON lacks are "NaN", "Infinity" and "-Infinity".
func (r *Report) MarshalJSON() ([]byte, error) {
	report := schema.Object().With("format", schema.String(r.format.Name())).With("summary", schema.Object(r.summary...))
	if r.showsValue() {
		if err := r.checkShown(math.MaxInt); err != nil {
			return nil, err
		}
		report = report.With("value", quoteNonFinite(r.value))
	}
	return printable(report.AppendJSON(nil)), nil
}

// checkShown refuses a value that is too large once it is indented up to some depth, as it is held whole to be printed.
func (r *Report) checkShown(deepest int) error {
	most := limit.Of(r.format).Filled().Inflated
	if r.value.Size()+indentation(r.value, 0, deepest) <= most {
		return nil
	}
	return fmt.Errorf("%s: its value would take more than the limit of %s to show; add --summary, or raise --max-inflated", r.path, limit.Size(most))
}

func indentation(v schema.Value, depth, deepest int) int {
	if v.Len() == 0 || depth > deepest {
		return 0
	}
	spaces := 2 * (depth + 1) * (v.Len() + 1)
	for _, item := range v.Items() {
		spaces += indentation(item, depth+1, deepest)
	}
	for _, m := range v.Members() {
		spaces += indentation(m.Value, depth+1, deepest)
	}
	return spaces
}

func quoteNonFinite(v schema.Value) schema.Value {
	switch v.Kind() {
	case schema.FloatValue:
		if f, _ := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return schema.String(schema.Float(f).String())
		}
	case schema.ListValue:
		items := make([]schema.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = quoteNonFinite(item)
		}
		return schema.List(items...)
	case schema.ObjectValue:
		members := make([]schema.Member, len(v.Members()))
		for i, m := range v.Members() {
			members[i] = schema.Member{Key: m.Key, Value: quoteNonFinite(m.Value)}
		}
		return schema.Object(members...)
	default:
	}
	return v
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	text := factsAsText(append([]schema.Member{{Key: "format", Value: schema.String(r.format.Name())}}, r.summary...))
	switch hooks := r.traits.Engine; {
	case !r.value.Exists():
		text += "\n" + whyNoValue + "\n"
	case !r.showsValue():
	case hooks.Text != nil:
		text += "\n" + printableText(hooks.Text(r.forEngine()))
	default:
		if err := r.checkShown(json.DeepestIndent); err != nil {
			return err
		}
		_, err := w.Write(slices.Concat([]byte(text+"\n"), printable(json.Indent(r.value))))
		return err
	}
	_, err := io.WriteString(w, text)
	return err
}

const whyNoValue = "No value can be shown: the file is of no known format. In compatcheck.yaml, name its `format`, or give that a dump command, or for a binary save a schema."

// printable makes JSON valid UTF-8, and escapes the characters that JSON allows but a terminal would obey.
func printable(text []byte) []byte {
	safe := make([]byte, 0, len(text))
	for {
		i := bytes.IndexFunc(text, isUnsafe)
		if i < 0 {
			return append(safe, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		safe = fmt.Appendf(append(safe, text[:i]...), `\u%04x`, r)
		text = text[i+size:]
	}
}

func isUnsafe(r rune) bool {
	return r > '~' && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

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
