package unreal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
)

func TestEqualBytesShareAValueOnlyWithinALayout(t *testing.T) {
	count, amount := Record(Field{"count", U8}), Record(Field{"amount", I8})
	d := NewDecoder([]byte{255, 255, 255}, Dialect{}, limit.Limits{})
	first, second, other := count.Read(d), count.Read(d), amount.Read(d)
	assert.Same(t, &first.Members()[0], &second.Members()[0])
	assert.JSONEq(t, `{"amount": -1}`, other.String())
}

func TestARepeatedTagIsCheckedAgain(t *testing.T) {
	dialect := Dialect{UE4: ue4SubPaths}
	tag, span, err := dialect.spell(Tag{Name: "on", Type: Type{Name: "Bool"}})
	require.NoError(t, err)
	list := slices.Concat(tag, []byte("\x05\x00\x00\x00None\x00"))
	readAgainWithOneAt := func(at int) (string, error) {
		data := slices.Concat(list, list)
		data[len(list)+at] = 1
		d := NewDecoder(data, dialect, limit.Limits{})
		d.Properties("Lamp")
		return d.Properties("Lamp").String(), d.Err()
	}
	again, err := readAgainWithOneAt(span.truthAt)
	require.NoError(t, err)
	assert.JSONEq(t, `{"on": true}`, again)
	_, err = readAgainWithOneAt(span.sizeAt)
	assert.ErrorContains(t, err, `the boolean "on" has a size of 1`)
}
