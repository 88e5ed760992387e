package testlog

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestAnIncompleteRunFailsAndSaysWhy(t *testing.T) {
	test := &failures{TB: t}
	Result(test, func() (*config.Config, error) { return config.Default(t.TempDir()), nil }, &reports.Result{Incomplete: []string{"the disk is full"}})
	assert.Contains(t, test.text, "the disk is full")
}
