package gotypes

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

// A Rebuilder makes Go values of a version whose types are gone, for a generic encoder to write.
type Rebuilder struct {
	root  *schema.Type
	types map[*schema.Type]reflect.Type
}

// NewRebuilder returns a Rebuilder for values of root.
func NewRebuilder(root *schema.Type) *Rebuilder {
	return &Rebuilder{root: root, types: map[*schema.Type]reflect.Type{}}
}

// Build returns v as a struct with the fields and tags that the schema implies.
func (r *Rebuilder) Build(v schema.Value) (any, error) {
	return guarded(func() (any, error) {
		x := reflect.New(r.typeOf(r.root)).Elem()
		err := r.set(r.root, v, x)
		return x.Interface(), err
	})
}

var (
	anyType   = reflect.TypeFor[any]()
	leafTypes = map[schema.Kind]any{
		schema.KindBool: false, schema.KindString: "", schema.KindBytes: []byte{}, schema.KindTime: time.Time{},
		schema.KindInt8: int8(0), schema.KindInt16: int16(0), schema.KindInt32: int32(0), schema.KindInt64: int64(0),
		schema.KindUint8: uint8(0), schema.KindUint16: uint16(0), schema.KindUint32: uint32(0), schema.KindUint64: uint64(0),
		schema.KindFloat32: float32(0), schema.KindFloat64: float64(0),
	}
)

// typeOf puts "any" where a type holds itself, as reflection cannot make a recursive type.
func (r *Rebuilder) typeOf(t *schema.Type) reflect.Type {
	if r.types[t] == nil {
		r.types[t] = anyType
		r.types[t] = r.newType(t)
	}
	return r.types[t]
}

func (r *Rebuilder) newType(t *schema.Type) reflect.Type {
	switch {
	case leafTypes[t.Kind] != nil:
		return reflect.TypeOf(leafTypes[t.Kind])
	case t.Kind == schema.KindEnum && t.Numbered:
		return cmp.Or(reflect.TypeOf(leafTypes[schema.Kind(t.Wire)]), reflect.TypeFor[int64]())
	case t.Kind == schema.KindEnum:
		return reflect.TypeFor[string]()
	case t.Kind == schema.KindRef:
		return r.typeOf(t.Elem.IDField().Type)
	case t.Kind == schema.KindStruct:
		return r.newStruct(t)
	case t.Kind == schema.KindMap:
		return reflect.MapOf(r.typeOf(t.Key), r.typeOf(t.Elem))
	case t.Elem == nil || t.Kind == schema.KindOptional:
		return anyType
	case HasWord(t, wordMap):
		return reflect.MapOf(r.typeOf(t.Elem.Field(entryKey).Type), r.typeOf(t.Elem.Field(entryValue).Type))
	case HasWord(t, wordArray) && t.Length != nil:
		return reflect.ArrayOf(t.Length.Min, r.typeOf(t.Elem))
	case HasWord(t, wordArray):
		return reflect.ArrayOf(len(t.SlotNames), r.typeOf(t.Elem))
	}
	return reflect.SliceOf(r.typeOf(t.Elem))
}

func (r *Rebuilder) newStruct(t *schema.Type) reflect.Type {
	var fields []reflect.StructField
	for i, f := range t.Fields {
		spelling := f.Name
		if _, err := strconv.Atoi(f.Name); err == nil && HasWord(t, wordKeyAsInt) {
			spelling += "," + wordKeyAsInt
		}
		if f.Omittable {
			spelling += ",omitempty"
		}
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Type: r.typeOf(f.Type), Tag: everyTag(spelling)})
	}
	if HasWord(t, wordToArray) {
		fields = append(fields, reflect.StructField{
			Name: "_", PkgPath: reflect.TypeFor[Rebuilder]().PkgPath(), Type: reflect.TypeFor[struct{}](), Tag: everyTag("," + wordToArray),
		})
	}
	return reflect.StructOf(fields)
}

func everyTag(spelling string) (tag reflect.StructTag) {
	for _, key := range knownTagKeys {
		tag += reflect.StructTag(fmt.Sprintf("%s:%q ", key, spelling))
	}
	return tag
}

func (r *Rebuilder) set(t *schema.Type, v schema.Value, dst reflect.Value) (err error) {
	switch {
	case !v.Exists() || v.Kind() == schema.NullValue:
	case t.Kind == schema.KindOptional:
		return r.set(t.Elem, v, dst)
	case t.Kind == schema.KindAny || t.Kind == schema.KindUnion:
		dst.Set(reflect.ValueOf(native(v, false)))
	case dst.Kind() == reflect.Interface:
		// A pointer, so that omitempty keeps an optional that holds a zero.
		concrete := reflect.New(r.typeOf(t))
		dst.Set(concrete)
		return r.set(t, v, concrete.Elem())
	case t.Kind == schema.KindTime:
		var instant time.Time
		instant, err = time.Parse(time.RFC3339Nano, v.Text())
		dst.Set(reflect.ValueOf(instant))
	case t.Kind == schema.KindBytes:
		var data []byte
		data, err = base64.StdEncoding.DecodeString(v.Text())
		dst.SetBytes(data)
	case t.Kind == schema.KindStruct:
		for i, f := range t.Fields {
			err = cmp.Or(err, r.set(f.Type, v.Get(f.Name), dst.Field(i)))
		}
	case dst.Kind() == reflect.Map:
		return r.setMap(t, v, dst)
	case dst.Kind() == reflect.Slice || dst.Kind() == reflect.Array:
		if dst.Kind() == reflect.Slice {
			dst.Set(reflect.MakeSlice(dst.Type(), len(v.Items()), len(v.Items())))
		}
		for i, item := range v.Items() {
			err = cmp.Or(err, r.set(t.Elem, item, dst.Index(i)))
		}
	case !setScalar(v, dst):
		err = fmt.Errorf("%s cannot be written as %s", v.Brief(), t)
	}
	return err
}

func (r *Rebuilder) setMap(t *schema.Type, v schema.Value, dst reflect.Value) (err error) {
	dst.Set(reflect.MakeMap(dst.Type()))
	insert := func(keyType, elemType *schema.Type, key, elem schema.Value) {
		k, e := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		err = cmp.Or(err, r.set(keyType, key, k), r.set(elemType, elem, e))
		dst.SetMapIndex(k, e)
	}
	for _, m := range v.Members() {
		insert(t.Key, t.Elem, t.Key.KeyValue(m.Key), m.Value)
	}
	for _, entry := range v.Items() {
		insert(t.Elem.Field(entryKey).Type, t.Elem.Field(entryValue).Type, entry.Get(entryKey), entry.Get(entryValue))
	}
	return err
}
