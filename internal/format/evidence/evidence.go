// Package evidence weighs whether bytes are in a format with no magic number, in which almost any bytes parse for a while.
package evidence

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

// Enough is as much of a file as is weighed.
const Enough = 1 << 20

// A Tally counts what has been read that random bytes seldom give. A point is about a bit and a half.
// A nil Tally counts nothing.
type Tally struct{ points, names int }

// Value notes one that is not a container.
func (t *Tally) Value(v schema.Value) {
	if t == nil {
		return
	}
	number, _ := v.Float()
	switch size := math.Abs(number); v.Kind() {
	case schema.StringValue:
		if isReadable(v) {
			t.points += len(v.Text())
		}
	case schema.FloatValue:
		if size == 0 || (size > 1e-6 && size < 1e13) {
			t.points += 5
		}
	case schema.BoolValue:
		t.points += 3
	default:
		if size < 16 {
			t.points++
		}
	}
}

// Key notes that a value is a map's key.
func (t *Tally) Key(v schema.Value) {
	if t != nil && isReadable(v) {
		t.points += 4
		if len(v.Text()) > 1 {
			t.names++
		}
	}
}

func isReadable(v schema.Value) bool {
	if v.HoldsBytes() {
		return false
	}
	isOdd := func(r rune) bool { return r == utf8.RuneError || (!unicode.IsGraphic(r) && !unicode.IsSpace(r)) }
	return v.Text() != "" && !strings.ContainsFunc(v.Text(), isOdd)
}

// Convinces reports whether the tally is enough for a file that parsed to its last byte, or for one that did not.
func (t *Tally) Convinces(isWhole, isCutOff bool) bool {
	const forWhole, forDamaged, forNameless, names = 6, 30, 400, 3
	if isWhole {
		return t.points >= forWhole
	}
	return (t.names >= names && t.points >= forDamaged) || (isCutOff && t.points >= forNameless)
}
