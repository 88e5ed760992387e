package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// unpredictable stands for an unknown value inside a formula, where any use of it fails.
type unpredictable struct{}

// native returns v as a formula sees it: enums by name, and absent keys by what they mean.
func (t *Type) native(v Value) any {
	switch {
	case t.Kind == KindOptional:
		return t.Elem.native(v)
	case t.Kind == KindEnum && t.ChoiceOf(v) != nil:
		return t.ChoiceOf(v).Name
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil && t.ChoiceOf(v).Type.Kind == KindStruct:
		return t.ChoiceOf(v).Type.native(v)
	case v.Kind() == ListValue:
		return mapped(v.Items(), t.elemOrAnything().native)
	case v.Kind() == ObjectValue:
		members := make(map[string]any, v.length())
		for _, m := range v.Members() {
			if t.Field(m.Key) == nil {
				members[m.Key] = t.elemOrAnything().native(m.Value)
			}
		}
		for _, f := range t.Fields {
			members[f.Name] = f.Type.native(firstThatExists(v.Get(f.Name), f.Absent))
		}
		return members
	}
	return t.nativeLeaf(v)
}

func (t *Type) nativeLeaf(v Value) any {
	if t.Kind.IsInteger() {
		v, _ = wholeNumber(v)
	}
	if n, ok := v.Int(); ok && !t.Kind.IsFloat() {
		return int(n)
	}
	if n, ok := v.Uint(); ok && !t.Kind.IsFloat() {
		return n
	}
	switch f, _ := v.Float(); v.Kind() {
	case IntValue, FloatValue:
		return f
	case BoolValue:
		return v.Bool()
	case StringValue:
		return v.Text()
	case UnknownValue:
		return unpredictable{}
	}
	return nil
}

// fromNative reads a formula's result.
func fromNative(x any) (Value, error) {
	switch x := x.(type) {
	case nil:
		return Null(), nil
	case unpredictable:
		return unknown(), nil
	case time.Time:
		return String(x.Format(time.RFC3339Nano)), nil
	}
	switch r := reflect.ValueOf(x); {
	case r.Kind() == reflect.Bool:
		return Bool(r.Bool()), nil
	case r.Kind() == reflect.String:
		return String(r.String()), nil
	case r.CanInt():
		return Int(r.Int()), nil
	case r.CanUint():
		return Uint(r.Uint()), nil
	case r.CanFloat():
		v := Float(r.Float())
		v.head |= computed
		return v, nil
	case r.Kind() == reflect.Slice:
		return fromNativeList(r)
	case r.Kind() == reflect.Map:
		return fromNativeMap(r)
	}
	return Value{}, fmt.Errorf("a save cannot hold a %T", x)
}

func fromNativeList(list reflect.Value) (Value, error) {
	items := make([]Value, list.Len())
	for i := range items {
		item, err := fromNative(list.Index(i).Interface())
		if err != nil {
			return Value{}, err
		}
		items[i] = item
	}
	return List(items...), nil
}

func fromNativeMap(entries reflect.Value) (Value, error) {
	var members []Member
	for k, v := range entries.Seq2() {
		key, keyErr := fromNative(k.Interface())
		value, valueErr := fromNative(v.Interface())
		if err := errors.Join(keyErr, valueErr); err != nil {
			return Value{}, err
		}
		members = append(members, Member{key.Key(), value})
	}
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	return Object(members...), nil
}
