package adopt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
)

func TestAVersionThatFallsWhileReleasesRiseIsNoStamp(t *testing.T) {
	within(t, files{"1.5/a.json": `{"version": "1.5", "gold": 1}`, "2.0/a.json": `{"version": "1.1", "gold": 2}`})
	p := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"1.5", "2.0"}})
	assert.Empty(t, p.Stamp)
	assert.Equal(t, []string{"1.5", "2.0"}, p.config.Versions)
	assert.Contains(t, p.text, "/version is not taken as the stamp")
}

func TestSavesCanBeSaidToHaveNoStamp(t *testing.T) {
	within(t, files{"old/a.json": `{"version": 1}`, "new/a.json": `{"version": 2}`})
	p := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"old", "new"}, Stamp: adopt.NoStamp})
	assert.Empty(t, p.config.Stamp)
	assert.Equal(t, []string{"old", "new"}, p.config.Versions)
}

func TestAStampThatIsAPhraseLeavesTheLabelToTheFolder(t *testing.T) {
	within(t, files{"1.0/a.json": `{"version": "1.0, the one with the boats"}`, "1.1/a.json": `{"version": "1.1.4"}`})
	p := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"1.0", "1.1"}})
	assert.Equal(t, "/version", p.Stamp)
	assert.Equal(t, []string{"1.0", "1.1.4"}, p.config.Versions)
}
