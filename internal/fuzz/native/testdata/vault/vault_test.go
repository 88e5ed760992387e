// Package vault is a game with three faults, each behind a checksum and a constant that is compared whole.
package vault

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

type Vault struct {
	Owner string
	Code  uint32
	Gold  int32
	Floor uint32
}

func seal(plain []byte) ([]byte, error) {
	return binary.BigEndian.AppendUint32(bytes.Clone(plain), crc32.ChecksumIEEE(plain)), nil
}

func unseal(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errors.New("the checksum is wrong")
	}
	return data[:end], nil
}

func save(v Vault) ([]byte, error) {
	plain, _ := json.Marshal(v)
	return seal(plain)
}

func fall(depth int) int { return fall(depth+1) + 1 }

func load(data []byte) (v Vault, err error) {
	if data, err = unseal(data); err == nil {
		err = json.Unmarshal(data, &v)
	}
	switch {
	case v.Owner == "Ozymandias":
		v.Gold = 0
	case v.Code == 0x5eed1e55:
		panic("the lock jams")
	case v.Floor == 0x0badcafe:
		fall(0)
	}
	return v, err
}

var game = harness.Game[Vault]{Version: 1, Save: save, Load: load, Encode: seal, Decode: unseal}

func TestSaves(t *testing.T) { harness.Check(t, game) }

func FuzzLoad(f *testing.F) { harness.Fuzz(f, game) }
