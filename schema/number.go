package schema

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Number reads a decimal number, NaN or Infinity. It keeps the spelling, so
// that 1.50 is written back as 1.50.
func Number(literal string) (Value, bool) {
	if v, isShort := shortNumber(literal); isShort {
		return v.withText(literal), true
	}
	if !strings.ContainsAny(literal, ".eE") {
		if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
			return Int(n).withText(literal), true
		}
		if n, err := strconv.ParseUint(literal, 10, 64); err == nil {
			return Uint(n).withText(literal), true
		}
	}
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Value{}, false
	}
	return Float(f).withText(literal), true
}

// shortNumber reads the usual number, of a few digits with perhaps a sign and a point, sooner than strconv.
// Its digits and their power of ten are both exact as floats, so that dividing them rounds as strconv does.
func shortNumber(literal string) (_ Value, isShort bool) {
	const mostDigits = 15
	digits, isNegative := strings.CutPrefix(literal, "-")
	if digits == "" || len(digits) > mostDigits {
		return Value{}, false
	}
	whole, decimals := int64(0), 0
	for i := range len(digits) {
		switch c := digits[i]; {
		case '0' <= c && c <= '9':
			whole = 10*whole + int64(c-'0')
		case c == '.' && decimals == 0 && i < len(digits)-1:
			decimals = len(digits) - 1 - i
		default:
			return Value{}, false
		}
	}
	sign := int64(1)
	if isNegative {
		sign = -1
	}
	if decimals == 0 {
		return Int(sign * whole), true
	}
	return Float(float64(sign) * float64(whole) / math.Pow10(decimals)), true
}

func (v Value) isNumber() bool { return v.Kind() == IntValue || v.Kind() == FloatValue }

// compareNumbers orders two numbers exactly: 2^53+1 is above the float 2^53.
func compareNumbers(a, b Value) int {
	if a.Kind() == IntValue && b.Kind() == IntValue {
		return cmp.Or(cmp.Compare(a.head&aboveInt64, b.head&aboveInt64), cmp.Compare(int64(a.bits), int64(b.bits)))
	}
	x, _ := a.Float()
	y, _ := b.Float()
	if order := cmp.Compare(x, y); order != 0 || a.Kind() == b.Kind() {
		return order
	}
	return a.exact().Cmp(b.exact())
}

func (v Value) exact() *big.Float {
	if n, ok := v.Int(); ok {
		return new(big.Float).SetInt64(n)
	}
	if n, ok := v.Uint(); ok {
		return new(big.Float).SetUint64(n)
	}
	return big.NewFloat(math.Float64frombits(v.bits))
}

// wholeNumber turns 3.0 into 3, for engines that keep every number as a float.
func wholeNumber(v Value) (Value, bool) {
	f, _ := v.Float()
	switch {
	case v.Kind() != FloatValue:
		return v, v.Kind() == IntValue
	case f != math.Trunc(f) || f < math.MinInt64 || f >= math.MaxUint64:
		return v, false
	case f < 0:
		return Int(int64(f)), true
	}
	return Uint(uint64(f)), true
}

func (v Value) isFinite() bool {
	f, ok := v.Float()
	return ok && !math.IsNaN(f) && !math.IsInf(f, 0)
}

func (v Value) appendNumber(dst []byte) []byte {
	if v.length() > 0 {
		return append(dst, v.rawText()...)
	}
	if n, ok := v.Int(); ok {
		return strconv.AppendInt(dst, n, 10)
	}
	if n, ok := v.Uint(); ok {
		return strconv.AppendUint(dst, n, 10)
	}
	f, _ := v.Float()
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e15 || (size != 0 && size < 1e-6):
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	case f == math.Trunc(f):
		// Loaders that check a member's type take 1 for an integer.
		return strconv.AppendFloat(dst, f, 'f', 1, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}
