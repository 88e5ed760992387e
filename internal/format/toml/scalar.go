package toml

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/compatcheck/compatcheck/schema"
)

var (
	// A number that JSON could have too keeps its spelling.
	plainNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d{0,17})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?$`)
	dateShape   = regexp.MustCompile(`^\d\d[\d:.TZ+-]+$`)
)

// scalar reads a boolean, a number or a date, of which the parser has only found the end.
func scalar(kind unstable.Kind, literal string) (schema.Value, error) {
	if kind == unstable.Bool {
		return schema.Bool(literal == "true"), nil
	}
	if plainNumber.MatchString(literal) {
		number, _ := schema.Number(literal)
		return number, nil
	}
	var holder map[string]any
	if err := gotoml.Unmarshal([]byte("v="+literal), &holder); err != nil {
		return schema.Value{}, fmt.Errorf("%.40q: %w", literal, err)
	}
	var date string
	switch v := holder["v"].(type) {
	case int64:
		return schema.Int(v), nil
	case float64:
		return schema.Float(v), nil
	case time.Time:
		date = v.Format(time.RFC3339Nano)
	default:
		date = fmt.Sprint(v)
		if strings.Contains(date, ".") { // writers differ in how many zeros end a fraction
			date = strings.TrimSuffix(strings.TrimRight(date, "0"), ".")
		}
	}
	return datetime.On(schema.String(date)), nil
}

func isDate(text string) bool {
	if !dateShape.MatchString(text) {
		return false
	}
	v, err := scalar(unstable.DateTime, text)
	return err == nil && v.Kind() == schema.StringValue
}
