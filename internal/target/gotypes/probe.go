package gotypes

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

// probeTexts are spellings that types such as big.Int, netip.Addr and url.URL can read.
var probeTexts = []string{
	"1", "-12", "1.5", "123456789012345678901234567890", "192.0.2.1", "192.0.2.0/24", "1.2.3", "3,4", "1m30s", "#102030",
	"2001-02-03", "2001-02-03T04:05:06Z", "123e4567-e89b-42d3-a456-426614174000", "a",
}

// probeValues guesses at values of a type, simplest first.
func probeValues(t reflect.Type) []reflect.Value {
	if zero := reflect.Zero(t); zero.CanInt() || zero.CanUint() {
		return probeNumbers(t)
	}
	values := append([]reflect.Value{reflect.Zero(t)}, filledValues(t)...)
	for _, text := range probeTexts {
		if x := reflect.New(t).Elem(); textMethod.unmarshal([]byte(text), x) == nil {
			values = append(values, x)
		}
	}
	return values
}

// probeNumbers returns the numbers that enums use: small ones, round ones and single bits.
func probeNumbers(t reflect.Type) []reflect.Value {
	var values []reflect.Value
	add := func(n int64) {
		if x := reflect.New(t).Elem(); setScalar(schema.Int(n), x) {
			values = append(values, x)
		}
	}
	for n := range int64(256) {
		add(n)
	}
	for n := int64(300); n <= 10000; n += 100 {
		add(n)
	}
	for bit := 8; bit < 31; bit++ {
		add(1 << bit)
	}
	add(-1)
	return values
}

// filledValues returns a few values of t in which neighbouring parts differ and are small.
func filledValues(t reflect.Type) []reflect.Value {
	values := make([]reflect.Value, 4)
	for i := range values {
		values[i] = reflect.New(t).Elem()
		(&filler{count: i}).fill(values[i], 0)
	}
	return values
}

type filler struct{ count int }

func (f *filler) fill(x reflect.Value, depth int) {
	const deepest, items = 6, 2
	if depth > deepest {
		return
	}
	if isTime(x.Type()) {
		f.count++
		setTime(x, time.Date(2001, time.February, f.count, 0, 0, 0, 0, time.UTC))
		return
	}
	switch x.Kind() {
	case reflect.Struct:
		for i := range x.NumField() {
			field := x.Type().Field(i)
			isReachable := field.IsExported() || !isLibraryType(x.Type())
			if isReachable && field.Tag.Get(tagKey) != "-" && field.Name != "_" && canHoldData(field.Type, nil) {
				f.fill(fieldOf(x, i), depth+1)
			}
		}
	case reflect.Pointer:
		// An empty value of a library's type may be an invalid one.
		if !isLibraryType(x.Type().Elem()) {
			x.Set(reflect.New(x.Type().Elem()))
			f.fill(x.Elem(), depth+1)
		}
	case reflect.Slice, reflect.Array:
		if x.Kind() == reflect.Slice {
			x.Set(reflect.MakeSlice(x.Type(), items, items))
		}
		for i := range x.Len() {
			f.fill(x.Index(i), depth+1)
		}
	case reflect.Map:
		// One entry, as a method may write several in any order.
		key, elem := reflect.New(x.Type().Key()).Elem(), reflect.New(x.Type().Elem()).Elem()
		f.fill(key, depth+1)
		f.fill(elem, depth+1)
		x.Set(reflect.MakeMap(x.Type()))
		x.SetMapIndex(key, elem)
	case reflect.Bool:
		f.count++
		x.SetBool(f.count%3 != 0)
	case reflect.String:
		f.count++
		x.SetString("a" + strconv.Itoa(f.count))
	default:
		f.count++
		setScalar(schema.Int(int64(f.count%100)), x)
	}
}

// isLibraryType reports whether t is a struct of the standard library, whose insides are not to be guessed at.
func isLibraryType(t reflect.Type) bool {
	first, _, _ := strings.Cut(t.PkgPath(), "/")
	return t.Kind() == reflect.Struct && strings.Contains(libraryRoots, " "+first+" ")
}

const libraryRoots = " bufio bytes container context crypto database hash image internal io log math net os reflect regexp strings sync text time unique weak "
