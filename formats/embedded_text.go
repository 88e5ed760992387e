package formats

import "strings"

// mayHoldFile passes over prose, and over the ids and paths that cannot be base64, which has letters of both cases and few signs.
func mayHoldFile(text string) bool {
	const shortestEncoded = 12
	text = strings.TrimSpace(text)
	if text != "" && strings.IndexByte("{[<", text[0]) >= 0 {
		return true
	}
	if len(text) < shortestEncoded || strings.Contains(text, " ") {
		return false
	}
	var has characters
	for i := range len(text) {
		has |= characterOf[text[i]]
	}
	return has&unprintable != 0 || has == upperCase|lowerCase
}

// characters is a set of the sorts of byte in a text. Digits and the signs of base64 are of none.
type characters uint8

const (
	upperCase characters = 1 << iota
	lowerCase
	otherSign
	unprintable
)

var characterOf = func() (sorts [256]characters) {
	for c := range sorts {
		switch {
		case c < ' ' || c > '~':
			sorts[c] = unprintable
		case 'A' <= c && c <= 'Z':
			sorts[c] = upperCase
		case 'a' <= c && c <= 'z':
			sorts[c] = lowerCase
		case !strings.ContainsRune("0123456789+/=-_$", rune(c)):
			sorts[c] = otherSign
		}
	}
	return sorts
}()
