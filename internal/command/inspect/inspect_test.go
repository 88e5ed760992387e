package inspect_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/command/inspect"
	"github.com/compatcheck/compatcheck/schema"
)

func fileOf(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "slot é.sav")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func reportOn(t *testing.T, content string) *inspect.Report {
	t.Helper()
	report, err := inspect.File(fileOf(t, content), nil, nil, limit.Limits{})
	require.NoError(t, err)
	return report
}

func marshal(t *testing.T, report *inspect.Report) string {
	t.Helper()
	data, err := json.Marshal(report)
	require.NoError(t, err)
	return string(data)
}

func requireSameRewrite(t *testing.T, report *inspect.Report, content string) {
	t.Helper()
	rewritten, err := report.Rewrite()
	require.NoError(t, err)
	require.Equal(t, content, string(rewritten))
}

func TestJSONIsValidAndExact(t *testing.T) {
	report := reportOn(t, "{\"a\": [nan, -Infinity, 18446744073709551615], \"b\": \"caf\xe9\"}")
	assert.Regexp(t, `^{"format":"json","summary":{"bytes":58,"sha256":"\w{64}","top_level_property_count":2,"value_count":6,"depth":2,"raw_bytes":0,"raw_percent":0.0},`, marshal(t, report))
	assert.Contains(t, marshal(t, report), `"value":{"a":["NaN","-Infinity",18446744073709551615],"b":"caf\ufffd"}}`)
	assert.NotContains(t, marshal(t, report.WithoutValue()), `"value":`)
}

func TestTextCannotDriveTheTerminal(t *testing.T) {
	var text strings.Builder
	require.NoError(t, reportOn(t, "{\"\\u001b[2J\": \"\u009b\u202e\x7f\x9bé\"}").WriteText(&text))
	assert.Regexp(t, `^format +json\n`, text.String())
	assert.Contains(t, text.String(), `"\u001b[2J": "\u009b\u202e\u007f\ufffdé"`)
}

func TestOpaqueFileHasOnlyASummary(t *testing.T) {
	report := reportOn(t, "\x01\x02\x03")
	assert.Regexp(t, `^{"format":"opaque","summary":{"bytes":3,"sha256":"\w+","raw_bytes":3,"raw_percent":100.0}}$`, marshal(t, report))
	_, err := report.Rewrite()
	assert.ErrorContains(t, err, "opaque")
}

func TestErrorsNameTheFile(t *testing.T) {
	for content, want := range map[string]string{"": "the file is empty", `{"a":`: "line 1, column 6", "\x1f\x8b\x08": "the file is cut off"} {
		_, err := inspect.File(fileOf(t, content), nil, nil, limit.Limits{})
		assert.ErrorContains(t, err, "slot é.sav: "+want)
	}
}

func TestBinaryIsReadWithItsSchema(t *testing.T) {
	format, err := formats.Parse("binary")
	require.NoError(t, err)
	report, err := inspect.File(fileOf(t, "\x02\x01"), format, &schema.Type{Kind: schema.KindUint16}, limit.Limits{})
	require.NoError(t, err)
	assert.Contains(t, marshal(t, report), `"value":258`)
	requireSameRewrite(t, report, "\x02\x01")
}

func TestRealSavesAreRewrittenExactly(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/saves/json/*/*")
	if len(paths) == 0 {
		t.Skip("no real saves in ../shared beside the repository")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		if json.Valid(data) {
			requireSameRewrite(t, reportOn(t, string(data)), string(data))
		}
	}
}

func FuzzRewriteKeepsJSON(f *testing.F) {
	f.Add("\xef\xbb\xbf{\r\n\t\"a\" : [ 1.50,{\r\n\r\n}, {} ],\r\n\t\"a\":\"\\u00E9\\/\\\\\"\r\n}\r\n")
	f.Add("\xff\xfe[\x00 \x001\x00]\x00")
	f.Add(` [-nan, "\uD800"]`)
	f.Fuzz(func(t *testing.T, content string) {
		format := formats.Like(formats.Detect([]byte(content)), []byte(content))
		plain, _ := formats.Plain(format, []byte(content))
		if rewrapped, _ := formats.Rewrap(format, plain); format.Name() != "json" || string(rewrapped) != content {
			return // not JSON, or damaged UTF-16
		}
		if report, err := inspect.File(fileOf(t, content), nil, nil, limit.Limits{}); err == nil {
			requireSameRewrite(t, report, content)
			require.NotEmpty(t, marshal(t, report))
		}
	})
}

func TestAValueThatIsTooLargeOnceIndentedIsNotShown(t *testing.T) {
	nested := strings.Repeat("[", 50) + strings.Repeat("1,", 50) + "1" + strings.Repeat("]", 50)
	report, err := inspect.File(fileOf(t, nested), nil, nil, limit.Limits{Inflated: 4096})
	require.NoError(t, err)
	_, err = json.Marshal(report)
	assert.ErrorContains(t, err, "more than the limit of 4 KB to show; add --summary")
	assert.ErrorContains(t, report.WriteText(&strings.Builder{}), "add --summary")
	assert.NoError(t, report.WithoutValue().WriteText(&strings.Builder{}))
}
