package savekit

import (
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// readScalar never coerces: a value of another kind, or out of range, needs a conversion.
func readScalar(v reflect.Value, p *plan, saved *jsontree.Value) error {
	fits := false
	switch saved.Kind {
	case jsontree.Bool:
		fits = v.Kind() == reflect.Bool
		if fits {
			v.SetBool(saved.Text == "true")
		}
	case jsontree.Number:
		fits = setNumber(v, saved.Text)
	case jsontree.String:
		fits = setText(v, p, saved.Text)
	}
	if !fits {
		return fmt.Errorf("the value does not fit the type %s", v.Type())
	}
	return nil
}

func setText(v reflect.Value, p *plan, text string) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(strings.Clone(text)) // or the game would hold on to the whole save
		return true
	case p.isBytes:
		data, err := base64.StdEncoding.DecodeString(text)
		v.SetBytes(data)
		return err == nil
	}
	return v.CanFloat() && (text == "NaN" || text == "+Inf" || text == "-Inf") && setNumber(v, text)
}

func setNumber(v reflect.Value, digits string) bool {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(digits, 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(digits, 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	case v.CanFloat():
		x, err := strconv.ParseFloat(digits, v.Type().Bits())
		v.SetFloat(x)
		return err == nil
	}
	return false
}

func readKey(key reflect.Value, p *plan, name string) error {
	switch {
	case p.readsText:
		return key.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(name))
	case p.kind == reflect.String:
		return readScalar(key, p, &jsontree.Value{Kind: jsontree.String, Text: name})
	}
	return readScalar(key, p, &jsontree.Value{Kind: jsontree.Number, Text: name})
}
