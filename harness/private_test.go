package harness_test

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLogHoldsNothingPrivate(t *testing.T) {
	t.Setenv("STORE_TOKEN", "tok-5Xq81Lm0")
	game := townGame(func(loaded *town, _ []byte) error {
		if loaded.Gold == 7171 {
			return errors.New("##[error] no road to Quillsby " + os.Getenv("STORE_TOKEN"))
		}
		return nil
	})
	v := judge(t, game, map[string]string{"compat/2/saves/a.json": `{"name": "Quillsby", "postcode": "", "gold": 7171, "stock": {}}`})
	assert.True(t, v.failed)
	assert.Contains(t, v.text, `##\[error]`)
	assert.Contains(t, v.text, "[secret]")
	assert.Contains(t, v.text, "[text 1]")
	assert.NotContains(t, v.text, "Quillsby")
}
