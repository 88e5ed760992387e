package release

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheReleaseBefore(t *testing.T) {
	tags := strings.Fields("v0.9-beta v0.9-rc.1 v0.9 aurora borealis editor/v3 v1.0 v1.9 v1.10-rc1 v1.10 v1.9.1 v1.10b game2/1.0 game2/1.1 v2.0-rc1 v2.0-rc2")
	for tag, want := range map[string]string{
		"v0.9-beta": "", "v0.9-rc.1": "v0.9-beta", "v0.9": "v0.9-rc.1",
		"v1.0": "v0.9", "v1.9.1": "v1.9", "v1.10": "v1.9.1", "v1.10b": "v1.10", "v2.0-rc2": "v1.10b",
		"editor/v3": "", "game2/1.1": "game2/1.0", "borealis": "aurora",
	} {
		assert.Equal(t, want, before(tag, tags), tag)
	}
}
