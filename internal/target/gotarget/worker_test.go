package gotarget

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

func TestAStuckWorkerEndsWhenItsParentIsGone(t *testing.T) {
	program, err := os.Executable()
	require.NoError(t, err)
	w, err := command{program: program, test: "TestAnEndlessLoopHangs", scratch: t.TempDir()}.start(t.Context())
	require.NoError(t, err)
	defer w.Stop()

	spin := &message{kind: askResave, allowance: time.Hour, rules: `{"Encoder":"json"}`, save: formats.SingleFile([]byte(`{"Name":"spin"}`))}
	_, err = w.in.Write(spin.appendTo(nil, w.marker))
	require.NoError(t, err)
	require.NoError(t, w.in.Close())
	select {
	case <-w.ended:
	case <-time.After(time.Minute):
		t.Fatal("the worker is still running")
	}
}

func TestValuesCrossThePipeUnchanged(t *testing.T) {
	huge, _ := schema.Number("123456789012345678901234567890")
	v := schema.List(
		schema.Null(), schema.Bool(true), schema.Int(math.MinInt64), schema.Uint(math.MaxUint64), huge, schema.Float(0.1),
		schema.Float(math.NaN()), schema.Float(math.Inf(-1)), schema.Object().With("\x00", schema.String("\xff")),
	)
	assert.Equal(t, v.String(), (&unpacker{rest: appendValue(nil, v)}).value().String())
}

// Workers of released versions send and expect these bytes; see protocol.
func TestTheWireIsThatOfProtocol1(t *testing.T) {
	m := &message{
		kind: askSaveAndLoad, allowance: 5, memory: 6, inJSON: true, rules: "r", text: "t", data: []byte("d"),
		save: formats.SingleFile([]byte("s")), value: schema.Object().With("k", schema.List(schema.Int(1), schema.Float(2), schema.String("x"))),
	}
	const want = "M\x24\x00\x00\x00\x03\x05\x06\x02\x01\x01r\x01t\x01d\x01\x00\x01s\x00" +
		"\x07\x01\x01k\x06\x03\x03\x01\x04\x00\x00\x00\x00\x00\x00\x00\x40\x05\x01x"
	assert.Equal(t, want, string(m.appendTo(nil, "M")))
	assert.Equal(t, []messageKind{12, 13, 15, 22}, []messageKind{askPlay, ready, saved, hung})
	assert.Equal(t, "1", protocol)
}
