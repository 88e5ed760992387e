package save

import (
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

func TestSaves(t *testing.T) {
	harness.Check(t, harness.Game[World]{Version: Version, Save: Encode, Load: Decode})
}
