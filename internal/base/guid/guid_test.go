package guid

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpellings(t *testing.T) {
	const plain = "0a1b2c3d00054f6080910000b3c4d5e6"
	for _, spelling := range []string{
		"0A1B2C3D-00054F60-80910000-B3C4D5E6", "{0a1b2c3d-0005-4f60-8091-0000b3c4d5e6}", " (0A1B2C3D-0005-4F60-8091-0000B3C4D5E6)",
		"urn:uuid:0a1b2c3d-0005-4f60-8091-0000b3c4d5e6", "FGuid(0xA1B2C3D, 0x54F60u, 0x80910000, 0XB3C4D5E6)", "0x" + plain,
		"{0xa1b2c3d,0x5,0x4f60,{0x80,0x91,0x0,0x00,0xb3,0xc4,0xd5,0xe6}}", `new Guid("` + plain + `")`,
	} {
		assert.True(t, Same(spelling, plain), spelling)
	}
	for _, text := range []string{"", "5A1E", plain + "0", "g" + plain[1:], "0x1, 0x2, 0x3", "0x123456789, 0x2, 0x3, 0x4"} {
		assert.False(t, Same(text, text), text)
	}
}
