package config

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// Labels such as 1.10, 007 and 163e1 are quoted, or YAML would take them for other numbers.
var bareWord = regexp.MustCompile(`^(0|[1-9]\d{0,8}|(\.{0,2}/|[A-Za-z])[\w./+=$-]*)$`)

// InYAML spells a word so that any reader of YAML gets the same text.
func InYAML(word string) string {
	reserved := []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
	if bareWord.MatchString(word) && !slices.Contains(reserved, strings.ToLower(word)) {
		return word
	}
	return strconv.Quote(word)
}

// AddVersion writes a label at the end of the file's list of versions, and leaves every other byte as it is.
func (c *Config) AddVersion(label string) error {
	data, err := os.ReadFile(c.Path)
	if err != nil {
		return shortpath.Error(shortpath.Of(c.Path), err)
	}
	wanted := append(slices.Clone(c.Versions), label)
	for _, edited := range withVersion(data, c.Kind, InYAML(label)) {
		if labels, err := VersionsIn(c.Path, edited, c.Kind); err == nil && slices.Equal(labels, wanted) {
			return textfile.Write(c.Path, edited)
		}
	}
	return fmt.Errorf("the game now writes version %s; add that to `versions` in %s, and run this again", label, shortpath.Of(c.Path))
}

// withVersion returns the ways in which a label might be added: on a line of its own, or before a closing bracket.
func withVersion(data []byte, kind, label string) (edits [][]byte) {
	owner, err := yamlfile.Parse("", data)
	if err == nil && kind != "" {
		owner = owner.Get("kinds").Get(kind)
	}
	if err != nil || owner.Get("versions") == nil || len(owner.Get("versions").Items) == 0 {
		return nil
	}
	items := owner.Get("versions").Items
	lines := slices.Collect(strings.Lines(string(data)))
	last := min(items[len(items)-1].Line, len(lines)) - 1
	indent, _, isBlock := strings.Cut(lines[last], "- ")
	for i := last; i < len(lines); i++ {
		before, after := strings.Join(lines[:i], ""), strings.Join(lines[i+1:], "")
		line := strings.TrimRight(lines[i], "\r\n")
		end := cmp.Or(lines[i][len(line):], "\n")
		if isBlock && strings.TrimSpace(indent) == "" {
			edits = append(edits, []byte(before+line+end+indent+"- "+label+end+after))
		}
		for at, r := range line {
			if r == ']' {
				edits = append(edits, []byte(before+line[:at]+", "+label+lines[i][at:]+after))
			}
		}
	}
	return edits
}
