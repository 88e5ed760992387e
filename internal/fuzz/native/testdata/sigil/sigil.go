// Package sigil is a game whose Apply crashes on one seal in about a hundred million, and only past a checksum.
package sigil

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// A Door is the whole game.
type Door struct {
	Seal  string
	Turns int32
}

func Save(d Door) ([]byte, error) { return json.Marshal(d) }

func Load(data []byte) (d Door, err error) {
	err = json.Unmarshal(data, &d)
	return d, err
}

func sum(d Door) uint32 { return crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %d", d.Seal, d.Turns)) }

type entry struct {
	Door Door
	Sum  uint32
}

// Capture returns the door's entry.
func Capture(d Door) string {
	text, _ := json.Marshal(entry{d, sum(d)})
	return string(text)
}

// Apply takes an entry.
func Apply(d *Door, text string) error {
	var e entry
	if json.Unmarshal([]byte(text), &e) != nil || e.Sum != sum(e.Door) {
		return errors.New("the entry is damaged")
	}
	// Each byte is worked out, so that the source does not give the seal away.
	if s := e.Door.Seal; len(s) >= 4 && s[0]^0x11 == 0x7a && s[1]^0x22 == 0x78 && s[2]^0x33 == 0x10 && s[3]^0x44 == 0x35 {
		panic("the ancient seal is broken")
	}
	*d = e.Door
	return nil
}
