// Package label checks and orders the labels of versions, which name folders.
package label

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Findings is the one folder of a history that is not a version.
const Findings = "findings"

// Check returns an error unless the label can name a version's folder on every system.
func Check(label string) error {
	err := CheckName(label)
	if strings.EqualFold(label, Findings) {
		err = errors.New("that folder holds the stored findings")
	}
	if err != nil {
		return fmt.Errorf("%.120q cannot be a version's label, which names a folder: %w", label, err)
	}
	return nil
}

var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// CheckName says why a name is not safe as one element of a path on every system.
func CheckName(name string) error {
	const longest = 100
	forbidden := strings.IndexAny(name, `/\:*?"<>|`)
	switch {
	case name == "":
		return errors.New("it is empty")
	case len(name) > longest:
		return fmt.Errorf("it is longer than %d bytes", longest)
	case forbidden >= 0:
		return fmt.Errorf("it contains %c", name[forbidden])
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return errors.New("it contains a character that cannot be shown")
	case strings.Trim(strings.TrimSpace(name), ".") != name:
		return errors.New("it starts or ends with a dot or a space")
	case device.MatchString(name):
		return errors.New("it names a device on Windows")
	}
	return nil
}

var digitsOrOthers = regexp.MustCompile(`[0-9]+|[^0-9]+`)

// Compare orders labels as people do: 1.9 comes before 1.10.
func Compare(a, b string) int {
	byParts := slices.CompareFunc(digitsOrOthers.FindAllString(a, -1), digitsOrOthers.FindAllString(b, -1), compareParts)
	return cmp.Or(byParts, cmp.Compare(a, b))
}

func compareParts(a, b string) int {
	if !isDigit(a[0]) || !isDigit(b[0]) {
		return cmp.Compare(a, b)
	}
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
