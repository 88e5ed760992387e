package gotypes

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const entriesPrefix = "entries."

var (
	entriesWords = []string{"entries.where", "entries.key", "entries.value", "entries.merge", "entries.dropped"}
	// readsTheSave tells a bound that is an expression from one that is a number.
	readsTheSave = regexp.MustCompile(`\b(self|root|all|highest)\b`)
)

// textAttribute returns where a field keeps the text of a clause, or nil if the clause is of another sort.
// The schema's parser checks the text, and its errors are traced back to the tag.
func textAttribute(f *schema.Field, c clause) *string {
	attributes := map[string]*string{"was": &f.Was, "from": &f.From, "is": &f.Is, "check": &f.Check, "file": &f.File, "format": &f.Format}
	if readsTheSave.MatchString(c.text) {
		attributes["min"], attributes["max"] = &f.AtLeast, &f.AtMost
	}
	if strings.HasPrefix(c.word, entriesPrefix) {
		if f.Entries == nil {
			f.Entries = &schema.Entries{}
		}
		e := f.Entries
		attributes = map[string]*string{"entries.where": &e.Where, "entries.key": &e.Key, "entries.value": &e.Value, "entries.merge": &e.Merge}
	}
	return attributes[c.word]
}

func setText(attribute *string, c clause) error {
	if *attribute != "" {
		return fmt.Errorf("%s is given twice", c.word)
	}
	*attribute = c.text
	return nil
}
