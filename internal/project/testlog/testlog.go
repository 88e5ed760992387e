// Package testlog prints under go test, where the text is a CI log just as the command's is.
package testlog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

// A Project finds the configuration, which says what is private.
type Project func() (*config.Config, error)

func (p Project) redactor() *redact.Redactor {
	cfg, err := p()
	if err != nil {
		return redact.New() // then no game ran
	}
	return project.GameRedactor(cfg)
}

// Result prints a result, and fails the test if it is not OK.
func Result(t testing.TB, project Project, result *reports.Result) {
	t.Helper()
	project.redactor().Value(result)
	escaped, _ := reports.Text(result.WriteText).Render(reports.Style{}) // a buffer takes everything
	if result.OK {
		t.Logf("\n%s", escaped)
	} else {
		t.Errorf("\n%s", escaped)
	}
}

// Message returns an error or a failure's message as it may be printed.
func Message(project Project, message any) string {
	lines := termtext.Lines(project.redactor().Text(fmt.Sprintf("compatcheck: %v", message)))
	return string(cilog.Text([]byte(strings.Join(lines, "\n"))))
}
