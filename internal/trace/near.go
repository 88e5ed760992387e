package trace

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/compatcheck/compatcheck/schema"
)

// candidates returns the values to try in a leaf's place, the likeliest to be valid first.
func (t *tracer) candidates(n *node) []schema.Value {
	const mostKnown, mostTried = 2, 9
	known := t.usable(n, t.survey.known(n))
	known = known[:min(len(known), mostKnown)]
	var all []schema.Value
	switch n.value.Kind() {
	case schema.BoolValue:
		all = []schema.Value{schema.Bool(!n.value.Bool())}
	case schema.StringValue:
		all = slices.Concat(known, []schema.Value{t.unusedText(n)})
		if !n.isBack {
			// If an unknown name fares as the real one does, the game no longer knows that.
			all = append([]schema.Value{t.unusedText(n)}, known...)
		}
	default:
		all = slices.Concat([]schema.Value{t.unusedNumber(n), stepped(n.value, -1)}, known, farNumbers(n.value), roundNumbers(n.value))
	}
	all = t.usable(n, all)
	return all[:min(len(all), mostTried)]
}

// usable leaves out the values that are no change, that the schema rules out, or that break a habit of every real save.
func (t *tracer) usable(n *node, values []schema.Value) (usable []schema.Value) {
	for _, v := range values {
		isNew := v.Exists() && !v.Equal(n.value) && !slices.ContainsFunc(usable, v.Equal)
		if isNew && isAllowed(n.withoutOptional(), v) && t.survey.habitAt(n).allows(n, v) {
			usable = append(usable, v)
		}
	}
	return usable
}

// isBounded reports whether the user has said which values a leaf can have, whatever the rest of the save holds.
func (n *node) isBounded() bool { return HasBounds(n.withoutOptional()) && !n.isDependent && !n.isKey }

// HasBounds reports whether a type says which values it allows.
func HasBounds(t *schema.Type) bool {
	return t != nil && (t.Min.Exists() || t.Max.Exists() || len(t.Values) > 0 || t.Length != nil || t.Content != "" ||
		(t.Kind == schema.KindEnum && !t.Open))
}

func isAllowed(t *schema.Type, v schema.Value) bool {
	return !HasBounds(t) || (&schema.Schema{Root: t}).Validate(v) == nil
}

// stepped returns a number some steps away. A small fraction moves by its last digit, as it may have to stay below 1.
func stepped(v schema.Value, steps int) schema.Value {
	if n, fits := v.Int(); fits {
		if next := n + int64(steps); (next > n) == (steps > 0) {
			return schema.Int(next)
		}
		return schema.Value{}
	}
	if n, fits := v.Uint(); fits {
		return schema.Uint(n - uint64(max(steps, -steps)))
	}
	x, _ := v.Float()
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return schema.Float(float64(steps))
	case size >= 1e6 || (size > 0 && size < 1e-4):
		return schema.Float(withDigits(x*math.Pow(0.875, float64(steps)), 'g', 6))
	case size > 0 && size < 1:
		decimals := decimalsOf(x)
		return schema.Float(withDigits(x+float64(steps)*math.Pow10(-min(decimals, 2)), 'f', decimals))
	}
	return schema.Float(withDigits(x+float64(steps), 'f', decimalsOf(x)))
}

func withDigits(x float64, format byte, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
	return rounded
}

// like returns a whole number as an integer or a float, whichever the sample is.
func like(sample schema.Value, n int64) schema.Value {
	if sample.Kind() == schema.FloatValue {
		return schema.Float(float64(n))
	}
	return schema.Int(n)
}

// farNumbers show a value that is divided, or only compared with a threshold.
func farNumbers(v schema.Value) []schema.Value {
	const far = 100_003
	x, _ := v.Float()
	if math.Abs(x) > 1e15 || math.IsNaN(x) {
		return []schema.Value{like(v, 0), like(v, far)}
	}
	return []schema.Value{like(v, 0), like(v, 2*int64(x)+far)}
}

// roundNumbers show a setting that takes only the values of a menu, such as 30, 60 and 120.
func roundNumbers(v schema.Value) []schema.Value {
	const smallest, largest = 2, 10_000
	x, _ := v.Float()
	if x < smallest || x > largest || x != math.Trunc(x) {
		return nil
	}
	return []schema.Value{like(v, int64(x)/2), like(v, int64(x)*2), like(v, 10)}
}

const mostSteps = 64

// unusedNumber returns the nearest number above a leaf's that keeps the habits of real saves.
func (t *tracer) unusedNumber(n *node) schema.Value {
	habit := t.survey.habitAt(n)
	for steps := 1; steps < mostSteps; steps++ {
		if v := stepped(n.value, steps); habit.allows(n, v) {
			return v
		}
	}
	return schema.Value{}
}

func (t *tracer) unusedText(n *node) schema.Value {
	habit := t.survey.habitAt(n)
	for steps := 1; steps < mostSteps; steps++ {
		if v := schema.String(steppedText(n.value.Text(), steps)); !v.Equal(n.value) && habit.allows(n, v) {
			return v
		}
	}
	return schema.Value{}
}

var timeLayouts = []string{time.RFC3339Nano, "2006-01-02T15:04:05", time.DateTime, time.DateOnly}

func isTime(text string) bool {
	return slices.ContainsFunc(timeLayouts, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}

// steppedText keeps the length and the look of a text, so that a colour, a date or a number stays one.
func steppedText(text string, steps int) string {
	if isTime(text) {
		day, _ := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
		return day.AddDate(0, 0, -steps).Format(time.DateOnly) + text[len(time.DateOnly):]
	}
	isWordCharacter := func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	at := strings.LastIndexFunc(text, isWordCharacter)
	if isNumeral(text) {
		at = strings.IndexFunc(text, unicode.IsDigit) // and not in its exponent
	}
	if at < 0 {
		return text + strings.Repeat("a", steps)
	}
	for _, alphabet := range []string{"123456789", "0123456789", "abcdef", "ABCDEF", "ghijklmnopqrstuvwxyz", "GHIJKLMNOPQRSTUVWXYZ"} {
		if i := strings.IndexByte(alphabet, text[at]); i >= 0 {
			return text[:at] + string(alphabet[(i+steps)%len(alphabet)]) + text[at+1:]
		}
	}
	return text
}

// isNumeral reports whether a text is a number written out, of any size.
func isNumeral(text string) bool {
	mantissa, _, _ := strings.Cut(text, "e")
	_, err := strconv.ParseFloat(mantissa, 64)
	return err == nil && strings.ContainsFunc(mantissa, unicode.IsDigit) && !strings.ContainsFunc(strings.Replace(text, "e", "", 1), unicode.IsLetter)
}

// mayBeName reports whether a text may be one of a few that the game knows, so that a text made up says nothing of it.
func mayBeName(v schema.Value) bool {
	return v.Text() != "" && !isNumeral(v.Text()) && !isTime(v.Text())
}
