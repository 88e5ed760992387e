package wrapper_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	_ "github.com/compatcheck/compatcheck/internal/format/all"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
)

var names = append(registry.WrapperNames(), `prefix("A+")`, `suffix("\x00")`, `replace("0","0a","+","0b")`)

func TestWhatIsWrappedIsUnwrapped(t *testing.T) {
	pieces := []string{"a", "a", "aaaa", "ab", "0", "+", "\n", "\x00", "é", "雪", "🎲", `{"gold":12}`}
	for _, name := range names {
		w := registry.Wrapper(name)
		for seed := uint64(0); w != nil && seed < 100; seed++ {
			random, text := rand.New(rand.NewPCG(seed, 0)), "x"
			for range random.IntN(1 << (seed % 11)) {
				text += pieces[random.IntN(len(pieces))]
			}
			data, err := w.Wrap([]byte(text))
			require.NoError(t, err, name)
			plain, err := w.Unwrap(data, limit.Limits{})
			require.NoError(t, err, "%s: %q", name, text)
			require.Equal(t, text, string(plain), name)
		}
	}
}

func TestNoCompressionInflatesPastTheLimit(t *testing.T) {
	for _, w := range registry.Wrappers {
		if w.Compresses {
			data, err := w.Wrap([]byte(strings.Repeat("a", 100_000)))
			require.NoError(t, err)
			_, err = w.Unwrap(data, limit.Limits{Inflated: 1000})
			assert.ErrorIs(t, err, limit.ErrExceeded, w.Name)
			_, err = w.Unwrap(data[:len(data)/2], limit.Limits{})
			assert.Error(t, err, "%s, cut off", w.Name)
		}
	}
}

// lz-string 1.5.0 wrote these.
func TestLZStringIsThatOfJavaScript(t *testing.T) {
	const text = `{"name":"雪🎲","gold":[1,1,1,1,1,1]}`
	for _, written := range []string{"N4IgdghgtgpiBcJBXaYHg3BN+yANCA5gewBsATBAbQEZNLqqqBdAXyA=", "N4IgdghgtgpiBcJBXaYHg3BN+yANCA5gewBsATBAbQEZNLqqqBdAXyA"} {
		plain, err := wrapper.LZString.Unwrap([]byte(written), limit.Limits{})
		require.NoError(t, err)
		assert.Equal(t, text, string(plain))
	}
	ours, _ := wrapper.LZString.Wrap([]byte(text))
	assert.Equal(t, strings.TrimRight("N4IgdghgtgpiBcJBXaYHg3BN+yANCA5gewBsATBAbQEZNLqqqBdAXyA=", "A="), strings.TrimRight(string(ours), "A"))
	plain, err := wrapper.LZStringUTF16.Unwrap([]byte("\u1be1\u083d\u412c\u0b80\u5330\u1729\u02db\u2627\u41d8\u139e\u6421\u50a0\u7323\u6c21\u5822\u3060\u36a0\u466d\u1775\u2aa1\u3a22\u7ca0\u0020"), limit.Limits{})
	require.NoError(t, err)
	assert.Equal(t, text, string(plain))
}

func FuzzUnwrap(f *testing.F) {
	for i, name := range names {
		if w := registry.Wrapper(name); w != nil {
			data, _ := w.Wrap([]byte(`{"gold":[1,1,1,1]}`))
			f.Add(uint8(i), data)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		w := registry.Wrapper(names[int(which)%len(names)])
		if w == nil {
			return
		}
		const most = 1 << 16
		plain, err := w.Unwrap(data, limit.Limits{Inflated: most})
		if err == nil {
			require.LessOrEqual(t, len(plain), 3*most+len(data))
		}
	})
}
