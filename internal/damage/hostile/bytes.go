package hostile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
)

// ByteDamage returns what a full disk or a bad sector does to a file. A cut must be refused
// unless mayBeWhole, which can be nil, says that what it leaves may be a whole save.
func ByteDamage(data []byte, mayBeWhole func(rest []byte) bool) []Damage {
	if len(data) == 0 {
		return nil
	}
	all := []Damage{
		refused("empty", "that is empty", Empty, func() []byte { return []byte{} }),
		survived("zeroed", "that holds only zero bytes", func() []byte { return make([]byte, len(data)) }),
		survived("trailing-bytes", "with stray bytes after its end", func() []byte { return slices.Concat(data, []byte("\x00\xff{")) }),
	}
	end := len(bytes.TrimRight(data, " \t\r\n\x00"))
	for _, cut := range []struct {
		name   string
		length int
	}{{"cut-in-half", end / 2}, {"cut-at-start", min(2, end-1)}, {"cut-late", end * 7 / 8}, {"cut-at-end", end - 1}} {
		if cut.length > 0 {
			all = append(all, truncation(cut.name, data, cut.length, mayBeWhole))
		}
	}
	const flips = 4
	for i := range flips {
		at := (len(data) - 1) * i / (flips - 1)
		all = append(all, blind(fmt.Sprintf("flipped-byte-%d", i+1), fmt.Sprintf("with the byte at offset %d changed", at), func() []byte {
			return overwritten(data, at, []byte{data[at] ^ (0x81 >> i)})
		}))
	}
	return all
}

func truncation(name string, data []byte, length int, mayBeWhole func([]byte) bool) Damage {
	d := refused(name, fmt.Sprintf("cut off after %d of its %d bytes", length, len(data)), Truncated, func() []byte { return data[:length:length] })
	if mayBeWhole != nil && mayBeWhole(data[:length:length]) {
		d.Mutation = d.relaxed()
	}
	return d
}

func overwritten(data []byte, at int, with []byte) []byte {
	changed := slices.Clone(data)
	copy(changed[at:], with)
	return changed
}

// lengthDamage overwrites what may be lengths and counts in bytes whose layout is not known.
func lengthDamage(data []byte) []Damage {
	const most, width = 12, 4
	var all []Damage
	for at := 0; at+width <= len(data) && len(all) < 2*most; at++ {
		little, big := binary.LittleEndian.Uint32(data[at:]), binary.BigEndian.Uint32(data[at:])
		if left := uint32(min(len(data)-at-width, 1<<24)); (little == 0 || little > left) && (big == 0 || big > left) {
			continue
		}
		// These read as a huge count in either byte order, and as -1.
		offset, number := at, len(all)/2+1
		for _, c := range []struct{ name, bytes string }{{"huge", "\x3f\xff\xff\x3f"}, {"negative", "\xff\xff\xff\xff"}} {
			what := fmt.Sprintf("with a %s number at offset %d, where a length may be", c.name, offset)
			all = append(all, blind(fmt.Sprintf("%s-length-%d", c.name, number), what, func() []byte { return overwritten(data, offset, []byte(c.bytes)) }))
		}
		at += width - 1
	}
	return all
}

// SyntaxDamage returns a format's own flaws, each with what a loader owes it.
func SyntaxDamage(syntax *format.Definition, data []byte, limits Limits) []Damage {
	if syntax.Damage.Flaws == nil {
		return nil
	}
	var all []Damage
	for _, flaw := range syntax.Damage.Flaws(data, limits.Size, limits.Depth) {
		d := survived(flaw.Name, flaw.What, flaw.Make)
		d.Large, d.Control = flaw.Large, flaw.Control
		switch {
		case flaw.Blank:
			d.Demand, d.Breach = MustRefuse, Empty
		case flaw.Control != nil:
			d.Demand, d.Breach = MustLoad, TooDeep
		case limits.Depth > 0 && flaw.Depth > limits.Depth:
			d.Demand, d.Breach = MustRefuse, TooDeep
		}
		all = append(all, d)
	}
	return all
}
