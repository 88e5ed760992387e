package compiled

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
)

// machineCode is the executable sections of a program.
type machineCode struct {
	sections []section
	decode   decoder
}

type section struct {
	address, offset uint64
	bytes           []byte
}

// A call is the instruction at the addresses from start up to end.
type call struct{ start, end uint64 }

// A decoder reads the call that some code ends with. It returns its size, or 0 for none, and how far its target is from its end.
type decoder func(code []byte) (size int, distance int64)

var decoders = map[elf.Machine]decoder{elf.EM_X86_64: decodeAMD64, elf.EM_AARCH64: decodeARM64}

// decodeAMD64 takes the target of a call through a table, as -fno-plt makes them, to be the table's entry.
func decodeAMD64(code []byte) (size int, distance int64) {
	const direct, addressPrefix, indirect, relative = 0xe8, 0x67, 0xff, 0x15
	if len(code) < 6 {
		return 0, 0
	}
	code = code[len(code)-6:]
	distance = int64(int32(binary.LittleEndian.Uint32(code[2:])))
	switch [2]byte(code) {
	case [2]byte{indirect, relative}, [2]byte{addressPrefix, direct}:
		return 6, distance
	case [2]byte{code[0], direct}:
		return 5, distance
	}
	return 0, 0
}

func decodeARM64(code []byte) (size int, distance int64) {
	const branchWithLink = 0b100101
	if len(code) < 4 || len(code)%4 != 0 {
		return 0, 0
	}
	word := binary.LittleEndian.Uint32(code[len(code)-4:])
	if word>>26 != branchWithLink {
		return 0, 0
	}
	words := int32(word<<6) >> 6 // 26 bits with a sign, counted from the call's start
	return 4, 4*int64(words) - 4
}

func readMachineCode(file *elf.File) (machineCode, error) {
	code := machineCode{decode: decoders[file.Machine]}
	if code.decode == nil {
		return code, fmt.Errorf("it is built for %s, and only x86-64 and arm64 are read", file.Machine)
	}
	for _, s := range file.Sections {
		if s.Type != elf.SHT_PROGBITS || s.Flags&elf.SHF_EXECINSTR == 0 {
			continue
		}
		bytes, err := s.Data()
		if err != nil {
			return code, err
		}
		code.sections = append(code.sections, section{s.Addr, s.Offset, bytes})
	}
	slices.SortFunc(code.sections, func(a, b section) int { return cmp.Compare(a.address, b.address) })
	return code, nil
}

// before returns the section of the instruction that ends at an offset in the file, cut off there.
func (m machineCode) before(offset uint64) section {
	for _, s := range m.sections {
		if offset > s.offset && offset-s.offset <= uint64(len(s.bytes)) {
			s.bytes = s.bytes[:offset-s.offset]
			return s
		}
	}
	return section{}
}

func (s section) end() uint64 { return s.address + uint64(len(s.bytes)) }

func (m machineCode) addressOf(offset uint64) uint64 { return m.before(offset).end() }

func (m machineCode) holds(address uint64) bool {
	return slices.ContainsFunc(m.sections, func(s section) bool { return s.address <= address && address < s.end() })
}

// callsLike returns, in order, every call of the function that most of these offsets follow a call of.
// That needs no symbol, and finds a library's stub too. The other offsets are those of a function that left by a jump to it.
func (m machineCode) callsLike(offsets []uint64) (calls []call) {
	var counter uint64
	votes := map[uint64]int{}
	for _, offset := range offsets {
		s := m.before(offset)
		if size, distance := m.decode(s.bytes); size > 0 {
			target := s.end() + uint64(distance)
			votes[target]++
			if votes[target] > votes[counter] {
				counter = target
			}
		}
	}
	if len(votes) == 0 {
		return nil
	}
	for _, s := range m.sections {
		for i := range s.bytes {
			end := s.address + uint64(i+1)
			if size, distance := m.decode(s.bytes[:i+1]); size > 0 && end+uint64(distance) == counter {
				calls = append(calls, call{end - uint64(size), end})
			}
		}
	}
	return calls
}
