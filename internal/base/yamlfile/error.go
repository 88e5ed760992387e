package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
)

// An Error is a fault at one line of a file.
type Error struct {
	File string
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Text) }

// slips are the usual causes of a syntax error, which the parser's own words do not name.
var slips = []struct {
	line   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`\x{a0}`), "the line has a no-break space; type a plain one"},
	{regexp.MustCompile(`[“”‘’]`), "the line has curly quotes; type straight ones"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`^(<{7}|={7}|>{7})`), "a merge conflict is not resolved"},
	{regexp.MustCompile(`"[^"]*\\[^"]*"`), "put text that has a backslash in single quotes"},
	{regexp.MustCompile(`([\[,]|- ) *[^\s"',\[]*\{\w+\}`), "put text that has braces in quotes"},
	{regexp.MustCompile(`^[ -]*\w+:[^\s]`), "put a space after the colon"},
	{regexp.MustCompile(`^[ -]*\w+: +[^\s"'\[{][^#]*: `), "put text that has a colon in quotes"},
}

func syntaxError(name, source string, err error) error {
	located, ok := errors.AsType[yaml.Error](err)
	if !ok || located.GetToken() == nil {
		return fmt.Errorf("%s: not valid YAML: %w", name, err)
	}
	line := located.GetToken().Position.Line
	return &Error{name, line, "not valid YAML: " + located.GetMessage() + advice(source, line)}
}

func advice(source string, line int) string {
	lines := strings.Split(source, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	for _, slip := range slips {
		if slip.line.MatchString(lines[line-1]) {
			return "; " + slip.advice
		}
	}
	return ""
}
