package reportfile

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// signature matches how a report of any format and any release starts or ends.
var signature = regexp.MustCompile(strings.Join([]string{
	`\A\s*\z`,
	`\A\s*\{\s*"resultFormat":\s*\d+,\s*"ok":\s*\w+,\s*"seed":`,
	`\A\{\s*"error": ".*",\s*"ok": false\s*\}\s*\z`,
	`\A## Save compatibility: (?s:.*)\nSeed -?\d+\.\s*\z`,
	`\A<!doctype html>(?s:.*)<title>Save compatibility: `,
	`\A<\?xml.*\s*<testsuites name="compatcheck"`,
	`"driver":\s*\{\s*"name":\s*"compatcheck"`,
	`\A::notice title=Save compatibility::`,
	`(?m:^)(?:PASSED|FAILED|INCOMPLETE) .*\(seed -?\d+\)\s*\z`,
	`\AThe demo put saves `,
}, "|"))

// checkReplaceable lets a report replace only nothing or an earlier report. Any other file may be a save, or the game's source.
func checkReplaceable(path string) error {
	if isStream(path) {
		return nil
	}
	text, err := bothEndsOf(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !signature.Match(text):
		return errors.New("it is not an earlier report, so it is not replaced; name another file, or delete this one")
	}
	return nil
}

func bothEndsOf(path string) ([]byte, error) {
	const each = 256 << 10 // a SARIF log names its tool ahead of the rules, which come last
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start, end := io.NewSectionReader(file, 0, each), io.NewSectionReader(file, max(each, info.Size()-each), each)
	data, err := io.ReadAll(io.MultiReader(start, end))
	if err != nil {
		return nil, err
	}
	return textfile.UTF8(data)
}
