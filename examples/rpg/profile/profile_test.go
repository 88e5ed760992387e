package profile

import (
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

func TestSaves(t *testing.T) {
	harness.Check(t, harness.Game[Profile]{
		Version: Version, Save: Save, Load: Load,
		Decode: unpack, Encode: pack,
	})
}
