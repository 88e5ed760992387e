package samples

import (
	"github.com/compatcheck/compatcheck/internal/format/unity"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
)

// Guess says what a file of no known format probably is, or returns "".
func Guess(data []byte) string {
	switch {
	case unity.LooksEncrypted(data):
		return unity.Encrypted
	case unreal.LooksEncrypted(data):
		return "it looks encrypted, or compressed in an unknown way; give `format` a decode and an encode command for it"
	}
	return ""
}
