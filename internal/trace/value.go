package trace

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

// isBlank reports whether v is what a field holds when nobody has set it.
func isBlank(v schema.Value) bool {
	n, isNumber := v.Float()
	return (isNumber && n == 0) || v.Kind() == schema.NullValue || isEmpty(v) ||
		v.Equal(schema.Bool(false)) || v.Equal(schema.String(""))
}

// spellsNothing reports whether v is a word that stands for no value.
func spellsNothing(v schema.Value) bool {
	return slices.Contains([]string{"none", "null", "nil", "nothing", "empty", "undefined"}, strings.ToLower(v.Text()))
}

func isNumber(v schema.Value) bool {
	_, is := v.Float()
	return is
}

// isSameValue leaves the spelling of a number or a time free. The type may be nil.
func isSameValue(t *schema.Type, saved, loaded schema.Value) bool {
	x, _ := saved.Float()
	y, isLoadedNumber := loaded.Float()
	switch {
	case saved.Equal(loaded):
		return true
	case math.IsInf(x, 0):
		return false // any number is within a share of it
	case saved.Kind() == schema.FloatValue && isLoadedNumber:
		isSingle := isSingle(x) || (t != nil && t.Kind == schema.KindFloat32)
		return math.Abs(x-y) <= 1e-14*math.Abs(x) || (isSingle && float32(x) == float32(y))
	}
	before, errBefore := time.Parse(time.RFC3339Nano, saved.Text())
	after, errAfter := time.Parse(time.RFC3339Nano, loaded.Text())
	return errBefore == nil && errAfter == nil && before.Equal(after)
}

// isSingle reports whether a float of 32 bits may have been written as x.
func isSingle(x float64) bool {
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	return shortest == x || float64(float32(x)) == x
}

// hasArrived is [isSameValue] for a value that the game did not write, which may have more digits than its floats hold.
func hasArrived(given, loaded schema.Value) bool {
	x, _ := given.Float()
	y, isLoadedNumber := loaded.Float()
	isNear := given.Kind() == schema.FloatValue && isLoadedNumber && !math.IsInf(x, 0) && math.Abs(x-y) <= 2e-7*math.Abs(x)
	return isNear || isSameValue(nil, given, loaded)
}

// plainKey returns a text that is the same for equal values, however a number is spelt.
func plainKey(v schema.Value) string {
	if f, _ := v.Float(); v.Kind() == schema.FloatValue {
		if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return strconv.FormatInt(int64(f), 10)
		}
		return strconv.FormatFloat(f, 'g', 6, 64)
	}
	return v.String()
}

// A harm is one way in which a value comes back wrong.
type harm struct {
	// cause is the same wherever one mistake would do this.
	cause string
	// sentence describes it.
	sentence string
	// isMild means that a loader may well mean to do this to a value that it never writes.
	isMild           bool
	isWrap, isOfZero bool
}

// IsHarm reports whether a value comes back wrapped, rounded, cut or garbled, and not as a bound or a fallback would leave it.
func IsHarm(saved, loaded schema.Value) bool { return harmTo(saved, loaded) != nil }

// harmTo recognises what became of a value. It returns nil for anything that may be a bound, a fallback or a conversion.
func harmTo(saved, loaded schema.Value) *harm {
	switch {
	case isNumber(saved) && isNumber(loaded):
		return harmToNumber(saved, loaded)
	case saved.Kind() == schema.StringValue && loaded.Kind() == schema.StringValue:
		return harmToText(saved.Text(), loaded.Text())
	}
	return nil
}

func harmToNumber(saved, loaded schema.Value) *harm {
	x, _ := saved.Float()
	y, _ := loaded.Float()
	if bits := wrappedTo(x, y); bits > 0 {
		return &harm{cause: wrapsAt(bits), sentence: "It wraps round, as in an integer of " + strconv.Itoa(bits) + " bits.", isWrap: true}
	}
	switch {
	case saved.Kind() == schema.IntValue && math.Abs(x) >= 1<<53 && math.Abs(x-y) <= 1e-14*math.Abs(x):
		return &harm{cause: "through a float", sentence: "It has passed through a float, which holds whole numbers only up to 2^53.", isMild: true}
	case x != math.Trunc(x) && float32(x) == float32(y) && !isFinelyRounded(x, y):
		return &harm{cause: "through 32 bits", sentence: "It has passed through a float of 32 bits.", isMild: true}
	case x != math.Trunc(x) && isRounding(x, y):
		return &harm{cause: "rounded to " + strconv.Itoa(decimalsOf(y)), sentence: "It is rounded.", isMild: true}
	}
	return nil
}

func decimalsOf(x float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return len(fraction)
}

func isRounding(x, y float64) bool {
	return decimalsOf(y) < decimalsOf(x) && math.Abs(x-y) < math.Pow10(-decimalsOf(y))
}

// isFinelyRounded reports whether y keeps more digits of x than 32 bits would, as it does after "%.14g".
func isFinelyRounded(x, y float64) bool {
	return isRounding(x, y) && math.Abs(x-y) < 1e-11*math.Abs(x)
}

// wrappedTo returns the width of the integer that would turn x into y, or 0.
func wrappedTo(x, y float64) int {
	// A value that was not read also comes back as 0, 1 or -1.
	if x != math.Trunc(x) || math.Abs(y) <= 1 || math.Abs(x) > 1<<53 {
		return 0
	}
	for _, bits := range []int{8, 16, 32} {
		span := math.Exp2(float64(bits))
		if x != y && y >= -span/2 && y < span && math.Mod(x-y, span) == 0 && (x < 0 || x >= span/2) {
			return bits
		}
	}
	return 0
}

func harmToText(saved, loaded string) *harm {
	// A writer that knows only ASCII puts one sign, such as ?, for all else.
	standIn := '?'
	i := strings.IndexFunc(saved, func(r rune) bool { return r >= utf8.RuneSelf })
	if i >= 0 && i < len(loaded) && !unicode.IsLetter(rune(loaded[i])) && loaded[i] != ' ' {
		standIn = rune(loaded[i])
	}
	ascii := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf || r == standIn {
				return -1
			}
			return r
		}, text)
	}
	isAlike := ascii(saved) == ascii(loaded)
	switch {
	case saved == loaded || loaded == "":
		return nil
	case loaded == strings.TrimSpace(saved):
		return &harm{cause: "trimmed", sentence: "The spaces at its ends are trimmed.", isMild: true}
	case strings.HasPrefix(saved, loaded):
		length := strconv.Itoa(utf8.RuneCountInString(loaded))
		return &harm{cause: "cut to " + length, sentence: "It is cut to " + length + " characters.", isMild: true}
	case strings.EqualFold(saved, loaded):
		return &harm{cause: "case", sentence: "The case of its letters is changed.", isMild: true}
	case isAlike && loaded == ascii(saved):
		return &harm{cause: "accents dropped", sentence: "Its characters beyond ASCII are dropped.", isMild: true}
	case isAlike:
		return &harm{cause: "garbled", sentence: "Its characters beyond ASCII are garbled, as when text is read in another encoding than it was written in."}
	}
	return nil
}
