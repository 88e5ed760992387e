package compiled

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Whole programs are tested in internal/dev/runtimes, where there is a compiler.

func TestCallsAreFoundByTheirTarget(t *testing.T) {
	for name, c := range map[string]struct {
		decode decoder
		code   string
		ran    []uint64
		want   []call
	}{
		"x86-64": {
			// A nop, then calls of 0x1000, 0x2000 and 0x1000, one of 0x1000 with a prefix, and one through 0x1000.
			decodeAMD64, "\x90\xe8\xfa\xff\xff\xff\xe8\xf5\x0f\x00\x00\xe8\xf0\xff\xff\xff\x67\xe8\xea\xff\xff\xff\xff\x15\xe4\xff\xff\xff",
			[]uint64{0x10b, 0x106, 0x110, 0x999},
			[]call{{0x1001, 0x1006}, {0x100b, 0x1010}, {0x1010, 0x1016}, {0x1016, 0x101c}},
		},
		"arm64": {
			// A call of 0x1008, a jump there, a call of 0x100c, and a call back to 0x1008.
			decodeARM64, "\x02\x00\x00\x94\x01\x00\x00\x14\x01\x00\x00\x94\xff\xff\xff\x97",
			[]uint64{0x104},
			[]call{{0x1000, 0x1004}, {0x100c, 0x1010}},
		},
		"no call": {decodeARM64, "\x01\x00\x00\x14", []uint64{0x104}, nil},
	} {
		code := machineCode{[]section{{address: 0x1000, offset: 0x100, bytes: []byte(c.code)}}, c.decode}
		assert.Equal(t, c.want, code.callsLike(c.ran), name)
	}
}

func TestNamesLoseTheirTemplateArguments(t *testing.T) {
	for name, want := range map[string]string{
		"Load": "Load", "Read<std::vector<int> >": "Read", "operator<": "operator<", "operator<< <int>": "operator<<",
		"operator()<int>": "operator()", "<lambda(int)>": "",
	} {
		assert.Equal(t, want, plainName(name))
	}
}

func TestAProgramOfAnotherKindIsRefused(t *testing.T) {
	riscV := "\x7fELF\x02\x01\x01" + string(make([]byte, 9)) + "\x02\x00\xf3\x00\x01" + string(make([]byte, 43))
	for content, want := range map[string]string{
		"MZ" + string(make([]byte, 100)): "it is not an ELF file",
		riscV:                            "it is built for EM_RISCV, and only x86-64 and arm64 are read",
	} {
		path := filepath.Join(t.TempDir(), "game")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := new(Programs).Lines(path, ".", []uint64{1})
		assert.EqualError(t, err, "cannot find the source lines of "+path+": "+want)
	}
}
