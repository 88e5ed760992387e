// Package guid tells when two spellings are one GUID.
package guid

import (
	"regexp"
	"strings"
)

var (
	word      = regexp.MustCompile(`0x([0-9a-f]+)`)
	dressing  = regexp.MustCompile(`^urn:uuid:|^(new )?f?guid|[-{}()\s"',:]`)
	hexDigits = regexp.MustCompile(`^[0-9a-f]{32}$`)
)

// wordWidths gives the digits in each number of a GUID that source code writes as several: Unreal's four, and Windows' eleven.
var wordWidths = map[int][]int{1: {32}, 4: {8, 8, 8, 8}, 11: {8, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2}}

// Digits returns a GUID's 32 hexadecimal digits, in lower case.
func Digits(spelling string) (digits string, ok bool) {
	spelling = strings.ToLower(strings.TrimSpace(spelling))
	words := word.FindAllStringSubmatch(spelling, -1)
	for i, width := range wordWidths[len(words)] {
		digits += strings.Repeat("0", max(0, width-len(words[i][1]))) + words[i][1]
	}
	if words == nil {
		digits = dressing.ReplaceAllString(spelling, "")
	}
	return digits, hexDigits.MatchString(digits)
}

// Same reports whether two texts spell one GUID.
func Same(a, b string) bool {
	digitsA, isGUID := Digits(a)
	digitsB, _ := Digits(b)
	return isGUID && digitsA == digitsB
}

// IsPlaceholder reports whether a GUID is the one that Unreal tutorials show, or all zeros.
func IsPlaceholder(spelling string) bool {
	return Same(spelling, "11111111-22222222-33333333-44444444") || Same(spelling, strings.Repeat("0", 32))
}
