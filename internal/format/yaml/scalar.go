package yaml

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	hexadecimal = regexp.MustCompile(`^0x[[:xdigit:]]{1,16}$`)
	// doubtful is text that a reader of YAML 1.1 or 1.2 may take for a boolean, null, number, date or Ruby symbol.
	doubtful = regexp.MustCompile(`^(?i:|y|n|yes|no|on|off|true|false|null|~|<<|=|[-+]?\.(?:inf|nan)|` +
		`[-+]?\.?\d[\d_,.:]*(?:e[-+]?\d+)?|[-+]?0[xob][\da-f_]+|\d{4}-\d\d?-\d\d?(?:[t ][\d:.+z -]*)?|:\w.*)$`)
)

// resolve reads a scalar that has no quotes. Where readers disagree it stays text, and is written back as it was.
func resolve(text string) schema.Value {
	switch text {
	case "":
		return schema.Null().WithStyle(wasEmpty)
	case "~", "null", "Null", "NULL":
		return schema.Null()
	case "true", "True", "TRUE":
		return schema.Bool(true)
	case "false", "False", "FALSE":
		return schema.Bool(false)
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return schema.Float(math.Inf(1))
	case "-.inf", "-.Inf", "-.INF":
		return schema.Float(math.Inf(-1))
	case ".nan", ".NaN", ".NAN":
		return schema.Float(math.NaN())
	}
	if number, isNumber := unstated.Number(text); isNumber {
		return number.WithStyle(wasSpelt)
	}
	if hexadecimal.MatchString(text) {
		n, _ := strconv.ParseUint(text, 0, 64) // the pattern has checked it
		return schema.Uint(n)
	}
	if doubtful.MatchString(text) && staysPlain(text) {
		return plain.On(schema.String(text))
	}
	return schema.String(text)
}

// staysPlain is false for a merge key, and for text that the library quotes in any case.
func staysPlain(text string) bool {
	isEscaped := func(r rune) bool { return !strconv.IsPrint(r) || r > math.MaxUint16 }
	return text != "<<" && !strings.HasSuffix(text, ":") && !strings.ContainsFunc(text, isEscaped)
}

// floatText has the point and the exponent's sign without which YAML 1.1 reads text.
func floatText(v schema.Value) string {
	f, _ := v.Float()
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	}
	if text := v.String(); v.Style()&wasSpelt != 0 || (strings.Contains(text, ".") && !strings.ContainsAny(text, "eE")) {
		return text
	}
	text := schema.Float(f).String()
	if !strings.Contains(text, ".") {
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}
