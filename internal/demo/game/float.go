package game

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// A Float may be infinite or NaN, which JSON can hold only as text.
type Float float64

// MarshalJSON writes a number, or else "+Inf", "-Inf" or "NaN".
func (f Float) MarshalJSON() ([]byte, error) {
	if x := float64(f); math.IsInf(x, 0) || math.IsNaN(x) {
		return json.Marshal(strconv.FormatFloat(x, 'g', -1, 64))
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON reads a number, in quotes or not.
func (f *Float) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	*f = Float(x)
	return err
}
