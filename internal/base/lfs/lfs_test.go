package lfs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsPointer(t *testing.T) {
	const version = "version https://git-lfs.github.com/spec/v1\n"
	oid := "oid sha256:" + strings.Repeat("5e", 32) + "\n"
	plain := version + oid + "size 4096\n"
	for name, text := range map[string]string{
		"plain":           plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"no last newline": strings.TrimSpace(plain),
		"byte order mark": "\uFEFF" + plain,
		"earlier version": strings.Replace(plain, "git-lfs", "hawser", 1),
		"extension":       version + "ext-0-zip sha256:" + strings.Repeat("0a", 32) + "\n" + oid + "size 1\n",
	} {
		assert.True(t, IsPointer([]byte(text)), name)
	}
	for name, text := range map[string]string{
		"empty":            "",
		"a text save":      "version 3\nsize 12\n",
		"no oid":           version + "size 1\n",
		"no size":          version + oid,
		"quoted in a save": `{"note": "` + plain + `"}`,
		"too large":        plain + strings.Repeat("x", MaxSize),
	} {
		assert.False(t, IsPointer([]byte(text)), name)
	}
}
