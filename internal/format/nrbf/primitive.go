package nrbf

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A primitive is the format's number for a type that is stored with no record. Zero is none.
type primitive byte

const (
	boolean  primitive = 1
	octet    primitive = 2
	char     primitive = 3
	decimal  primitive = 5
	double   primitive = 6
	integer  primitive = 8
	long     primitive = 9
	single   primitive = 11
	dateTime primitive = 13
	ulong    primitive = 16
)

type traits struct {
	name string
	wire format.Wire
	// size is the least number of bytes.
	size     int
	isSigned bool
}

var primitives = []traits{
	boolean:  {"System.Boolean", 0, 1, false},
	octet:    {"System.Byte", format.NewWire("uint8"), 1, false},
	char:     {"System.Char", format.NewWire("char"), 1, false},
	decimal:  {"System.Decimal", format.NewWire("decimal"), 2, true},
	double:   {"System.Double", format.NewWire("float64"), 8, true},
	7:        {"System.Int16", format.NewWire("int16"), 2, true},
	integer:  {"System.Int32", format.NewWire("int32"), 4, true},
	long:     {"System.Int64", format.NewWire("int64"), 8, true},
	10:       {"System.SByte", format.NewWire("int8"), 1, true},
	single:   {"System.Single", format.NewWire("float32"), 4, true},
	12:       {"System.TimeSpan", format.NewWire("timespan"), 8, true},
	dateTime: {"System.DateTime", 0, 8, false},
	14:       {"System.UInt16", format.NewWire("uint16"), 2, false},
	15:       {"System.UInt32", format.NewWire("uint32"), 4, false},
	ulong:    {"System.UInt64", format.NewWire("uint64"), 8, false},
}

var (
	bytesWire = format.NewWire("bytes")
	// dateKinds are in the order of a DateTime's top two bits. The last is a local time in the hour that the clocks repeat.
	dateKinds = []format.Wire{
		format.NewWire("datetime-unspecified"), format.NewWire("datetime-utc"), format.NewWire("datetime-local"), format.NewWire("datetime-local-dst"),
	}

	decimalPattern = regexp.MustCompile(`^-?(?:0|[1-9]\d{0,28})(?:\.\d+)?$`)
)

const (
	kindShift      = 62
	ticksPerSecond = 10_000_000
	// A DateTime counts from the year 1, and ends with 9999.
	secondsBefore1970, secondsInAll = 62_135_596_800, 315_537_897_600
)

func primitiveNamed(t typeName) primitive {
	if t.library != "" {
		return 0
	}
	return primitive(max(0, slices.IndexFunc(primitives, func(p traits) bool { return p.name == t.name })))
}

// primitiveOf returns the type that a value's wire asks for, or else the natural one. It is zero for what is no primitive.
func primitiveOf(v schema.Value) primitive {
	wire := format.WireOf(v)
	asked := primitive(max(0, slices.IndexFunc(primitives, func(p traits) bool { return p.wire == wire })))
	_, isNumber := v.Float()
	switch n, isInt64 := v.Int(); {
	case v.Kind() == schema.BoolValue:
		return boolean
	case v.Kind() == schema.StringValue && slices.Contains(dateKinds, wire):
		return dateTime
	case v.Kind() == schema.StringValue && asked == char, isNumber && asked != 0 && asked != char:
		return asked
	case v.Kind() == schema.FloatValue:
		return double
	case isInt64 && n == int64(int32(n)):
		return integer
	case isInt64:
		return long
	case isNumber:
		return ulong
	}
	return 0
}

func (r *reader) primitiveKind() primitive {
	p := primitive(r.Byte())
	if int(p) >= len(primitives) || primitives[p].name == "" {
		r.Failf("%d is not a primitive type", p)
		return boolean
	}
	return p
}

func (r *reader) primitive(p primitive) schema.Value {
	t := primitives[p]
	switch p {
	case char:
		return r.char(1)
	case decimal:
		text := r.text()
		if !decimalPattern.MatchString(text) {
			r.Failf("%.40q is not a decimal", text)
		}
		number, _ := schema.Number(text)
		return t.wire.On(number)
	}
	var padded [8]byte
	copy(padded[:], r.Fixed(t.size))
	bits, spare := binary.LittleEndian.Uint64(padded[:]), 64-8*t.size
	switch {
	case p == boolean:
		return schema.Bool(bits != 0)
	case p == dateTime:
		return r.dateTime(bits)
	case p == double:
		return t.wire.On(schema.Float(math.Float64frombits(bits)))
	case p == single:
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 32), 64)
		return t.wire.On(schema.Float(shortest))
	case t.isSigned:
		return t.wire.On(schema.Int(int64(bits<<spare) >> spare))
	}
	return t.wire.On(schema.Uint(bits))
}

// char reads a character that takes at most so many of .NET's.
func (r *reader) char(room int) schema.Value {
	c, size := utf8.DecodeRune(r.Rest())
	if (c == utf8.RuneError && size == 1) || utf16.RuneLen(c) > room {
		r.Failf("a char is not the UTF-8 of one character")
	}
	return primitives[char].wire.On(schema.String(string(r.Fixed(max(1, size)))))
}

func (r *reader) dateTime(bits uint64) schema.Value {
	ticks := int64(bits & (1<<kindShift - 1))
	if ticks/ticksPerSecond >= secondsInAll {
		r.Failf("a DateTime is after the year 9999")
	}
	at := time.Unix(ticks/ticksPerSecond-secondsBefore1970, ticks%ticksPerSecond*100)
	return dateKinds[bits>>kindShift].On(schema.String(at.UTC().Format(time.RFC3339Nano)))
}

func (w *writer) primitive(p primitive, v schema.Value) {
	var fits bool
	switch p {
	case char:
		fits = utf8.ValidString(v.Text()) && utf16Length(v) == 1
		w.out = append(w.out, v.Text()...)
	case decimal:
		text := v.String()
		if f, isNumber := v.Float(); isNumber && !decimalPattern.MatchString(text) {
			text = strconv.FormatFloat(f, 'f', -1, 64)
		}
		fits = decimalPattern.MatchString(text)
		w.text(text)
	default:
		var bits uint64
		bits, fits = bitsOf(p, v)
		w.out = append(w.out, binary.LittleEndian.AppendUint64(nil, bits)[:primitives[p].size]...)
	}
	if !fits {
		w.fail(fmt.Errorf("%s does not fit a %s", v.Brief(), primitives[p].name))
	}
}

func utf16Length(v schema.Value) int { return len(utf16.Encode([]rune(v.Text()))) }

func bitsOf(p primitive, v schema.Value) (bits uint64, fits bool) {
	f, isNumber := v.Float()
	if v.Kind() == schema.FloatValue && f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
		v = schema.Int(int64(f))
	}
	spare := 64 - 8*primitives[p].size
	switch {
	case p == boolean && v.Bool():
		return 1, true
	case p == boolean:
		return 0, v.Kind() == schema.BoolValue
	case p == dateTime:
		return dateBits(v)
	case p == double:
		return math.Float64bits(f), isNumber
	case p == single:
		return uint64(math.Float32bits(float32(f))), isNumber && math.IsInf(f, 0) == math.IsInf(float64(float32(f)), 0)
	case primitives[p].isSigned:
		n, isInt := v.Int()
		return uint64(n), isInt && n<<spare>>spare == n
	}
	n, isUint := v.Uint()
	return n, isUint && n<<spare>>spare == n
}

func dateBits(v schema.Value) (bits uint64, fits bool) {
	at, err := time.Parse(time.RFC3339Nano, v.Text())
	seconds := at.Unix() + secondsBefore1970
	kind := uint64(max(0, slices.Index(dateKinds, format.WireOf(v))))
	ticks := uint64(seconds*ticksPerSecond + int64(at.Nanosecond()/100))
	return kind<<kindShift | ticks, err == nil && seconds >= 0 && seconds < secondsInAll && at.Nanosecond()%100 == 0
}
