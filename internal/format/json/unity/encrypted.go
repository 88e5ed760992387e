package unity

import (
	"crypto/aes"
	"math"
)

// Guess says what a file that is not JSON probably is, or returns "".
func Guess(data []byte) string {
	if !looksEncrypted(data) {
		return ""
	}
	return "it is probably encrypted with AES, as Easy Save 3 and many Unreal games do; save it with encryption off, " +
		"or give `format` a decode and an encode command that know the password"
}

// looksEncrypted reports whether data is an initialisation vector and whole AES blocks, with no sign of any structure.
func looksEncrypted(data []byte) bool {
	const enough = 512
	if len(data) < 3*aes.BlockSize || len(data)%aes.BlockSize != 0 {
		return false
	}
	head := data[:min(len(data), enough)]
	met, high := map[byte]bool{}, 0
	for _, b := range head {
		met[b], high = true, high+int(b>>7)
	}
	byChance := 256 * (1 - math.Pow(255.0/256, float64(len(head))))
	return float64(len(met)) > 0.8*byChance && 5*high > len(head)
}
