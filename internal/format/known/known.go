// Package known says what a file is that no format reads, and what to do about it.
package known

import (
	"crypto/aes"
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

const (
	withDump    = "give `format` a dump command that prints it as JSON or text"
	withConvert = "give `format` a decode and an encode command, or a dump command"

	pickleStart = `\x80[\x02-\x05][\x95\]})(c]|\((dp|lp|i\w+\n)|ccopy_reg\n`
)

// A kind of file is told by its start, in which each byte is taken for the character of that number.
type kind struct{ start, is, next string }

var kinds = []kind{
	{`SQLite format 3\x00`, "an SQLite database", withDump + `, such as format: {dump: [sqlite3, "{in}", .dump]}`},
	{pickleStart, "a Python pickle", withDump + "; a pickle runs code when it is loaded, so use only saves that you trust"},
	{`\xac\xed\x00\x05`, "a stream of Java objects", withDump},
	{`\x04\x08[{\[oIUuSC]`, "Ruby's Marshal, as RPG Maker XP and VX write it", withDump},
	{`bplist0`, "a binary property list", withDump + `, such as format: {dump: [plutil, -convert, xml1, -o, "-", "{in}"]}`},
	{`\x00\xbf(?s:....)TCSO`, "a Flash shared object", withDump},
	{`RSRC|RSCC`, "a binary Godot resource", "save it as .tres, or " + withDump},
	{`GCPF`, "a compressed Godot file", "open it without compression, or " + withConvert},
	{`GDEC`, "an encrypted Godot file", "open it without a password, or " + withConvert + " that knows it"},
	{`\x1bL(ua|J)`, "compiled Lua", withDump},
	{`22 serialization::archive|\x16\x00{3,7}serialization::archive`, "a Boost archive", withDump},
	{`TESV_SAVEGAME|TES4SAVEGAME|FO[34]_?SAVEGAME`, "a save of Bethesda's engine", withDump},
	{`BZh[1-9]1AY`, "compressed with bzip2", withConvert},
	{`\xfd7zXZ\x00`, "compressed with xz", withConvert},
	{`\x5d\x00\x00(?s:.)[\x00-\x04]`, "compressed with LZMA", withConvert},
	{`\xff\x06\x00\x00sNaPpY`, "compressed with Snappy", withConvert},
	{`7z\xbc\xaf\x27\x1c`, "a 7-Zip archive", withConvert},
	{`Rar!\x1a\x07`, "a RAR archive", withConvert},
	{`(?s:.{257})ustar`, "a tar archive", "unpack it, and take the folder for the save, or " + withConvert},
	{`Salted__`, "encrypted with a password, as by OpenSSL or CryptoJS", withConvert + " that knows it"},
	{`\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF(?s:....)WEBP`, "a picture", "if the save is hidden in it, " + withConvert},
}

var starts = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, k := range kinds {
		all = append(all, regexp.MustCompile(`^(?:`+k.start+`)`))
	}
	return all
})

// IsPickle reports whether a file starts as Python's pickles do.
func IsPickle(data []byte) bool { return startsAsPickle.MatchString(headOf(data)) }

var startsAsPickle = regexp.MustCompile(`^(?:` + pickleStart + `)`)

func headOf(data []byte) string {
	head := make([]rune, min(len(data), 300))
	for i := range head {
		head[i] = rune(data[i])
	}
	return string(head)
}

// What returns a phrase such as "it is an SQLite database; give ...", or "" for a file that nothing explains.
func What(data []byte) string {
	head := headOf(data)
	for i, k := range kinds {
		if starts()[i].MatchString(head) {
			return "it is " + k.is + "; " + k.next
		}
	}
	switch {
	case textfile.IsText(data):
		return ""
	case isProtobuf(data):
		return "it is probably a protobuf message; " + withDump + ", such as protoc with the game's .proto file"
	case looksRandom(data) && len(data)%aes.BlockSize == 0:
		return "it is probably encrypted with AES, as Easy Save 3 and many Unreal games do; save it with encryption off, " +
			"or give `format` a decode and an encode command that know the password"
	case looksRandom(data):
		return "it is probably encrypted, or compressed in a way that has no header; " + withConvert
	}
	return ""
}

// isProtobuf reports whether the whole file is fields in the order of their numbers, as protobuf's writers have them.
func isProtobuf(data []byte) bool {
	const varint, fixed64, delimited, fixed32 = 0, 1, 2, 5
	fields, last := 0, uint64(1)
	for ; len(data) > 0; fields++ {
		tag, tagSize := binary.Uvarint(data)
		if tagSize <= 0 || tag>>3 < last || tag>>3 > 2000 {
			return false
		}
		data, last = data[tagSize:], tag>>3
		number, size := binary.Uvarint(data)
		switch wire := tag & 7; {
		case wire == fixed64:
			size = 8
		case wire == fixed32:
			size = 4
		case wire == delimited && size > 0 && number <= uint64(len(data)):
			size += int(number)
		case wire != varint:
			return false
		}
		if size <= 0 || size > len(data) {
			return false
		}
		data = data[size:]
	}
	return fields >= 2
}

func looksRandom(data []byte) bool {
	const enough = 512
	if len(data) < 3*aes.BlockSize {
		return false
	}
	head := slices.Sorted(slices.Values(data[:min(len(data), enough)]))
	low, _ := slices.BinarySearch(head, 0x80)
	size := len(head)
	byChance := 256 * (1 - math.Pow(255.0/256, float64(size)))
	return float64(len(slices.Compact(head))) > 0.8*byChance && 5*(size-low) > size
}
