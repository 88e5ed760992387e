package textfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "frozen.json")
	require.NoError(t, Write(path, []byte("old")))
	reader, err := os.Open(path)
	require.NoError(t, err)
	pauses := 0
	pause = func(time.Duration) {
		pauses++
		_ = reader.Close()
	}
	defer func() { pause = time.Sleep }()

	require.NoError(t, Write(path, []byte("new")))
	assert.Positive(t, pauses)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))
}
