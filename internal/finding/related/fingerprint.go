package related

import (
	"hash/fnv"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Digest stands for a text. That of "" is 0.
type Digest uint32

// DigestOf is the same in any process.
func DigestOf(text string) Digest {
	if text == "" {
		return 0
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text))
	return Digest(hash.Sum32())
}

// A Fingerprint is a cause without the game's words.
type Fingerprint struct {
	Lacks finding.Lack `json:"lacks"`
	// Keys holds the cause's key for each lack that another may have.
	Keys [finding.Lacks]Digest `json:"keys"`
}

// FingerprintOf returns a fingerprint that is the same as another if their causes are.
func FingerprintOf(c finding.Cause) Fingerprint {
	f := Fingerprint{Lacks: c.Lack()}
	for lack := range finding.Lacks {
		f.Keys[lack] = DigestOf(c.Without(lack).Key())
	}
	return f
}

// Same is [finding.Cause.Same].
func (f Fingerprint) Same(other Fingerprint) bool {
	return f.Keys[other.Lacks%finding.Lacks] == other.Keys[f.Lacks%finding.Lacks]
}
