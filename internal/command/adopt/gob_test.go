package adopt_test

import (
	"bytes"
	"encoding/gob"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
)

type (
	potion int
	arrow  int
	belt   struct{ Items []any }
)

func TestAGobSaveWithNumbersInInterfacesFitsItsOwnSchema(t *testing.T) {
	gob.Register(potion(0))
	gob.Register(arrow(0))
	saved := belt{[]any{potion(2), arrow(7)}}
	var data bytes.Buffer
	require.NoError(t, gob.NewEncoder(&data).Encode(saved))
	within(t, files{"1/a.sav": data.String()})
	inferred := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"1"}}).history[0].Schema

	format, err := formats.Parse("gob")
	require.NoError(t, err)
	value, err := format.Decode(data.Bytes(), inferred.Root)
	require.NoError(t, err)
	require.NoError(t, inferred.Validate(value))
	rewritten, err := format.Encode(value, inferred.Root)
	require.NoError(t, err)
	var loaded belt
	require.NoError(t, gob.NewDecoder(bytes.NewReader(rewritten)).Decode(&loaded))
	assert.Equal(t, saved, loaded)
}
