package replay

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

func TestAnArtifactsFindingsGoToTheirOwnKind(t *testing.T) {
	file := filepath.Join(t.TempDir(), config.FileName)
	require.NoError(t, os.WriteFile(file, []byte("versions: [1]\nkinds: {world: {}, old: {history: ../world}, options: {}}"), 0o600))
	cfg, err := config.Read(file)
	require.NoError(t, err)
	var kinds project.Kinds
	for _, kind := range cfg.Kinds() {
		kinds = append(kinds, &project.Project{Config: kind})
	}
	assert.Same(t, kinds[0], kindOf("games/deep/compat/world", kinds))
	assert.Same(t, kinds[1], kindOf("world", kinds))
	assert.Same(t, kinds[2], kindOf("compat/options", kinds))
	assert.Nil(t, kindOf("compat/underworld", kinds))
}
