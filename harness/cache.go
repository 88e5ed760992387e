package harness

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"
)

// forbidCaching keeps go test from storing the package's result.
//
// It would reuse one until a file or a variable in the test's log changes. That log cannot be made whole: it lacks what
// workers, init functions and C code read, and go test ignores files outside the module. A log with a wrong header is never used.
func forbidCaching(t testing.TB) {
	t.Helper()
	option := flag.Lookup("test.testlogfile")
	if option == nil || option.Value.String() == "" {
		return
	}
	if err := spoilHeader(option.Value.String()); err != nil {
		t.Fatalf("compatcheck: cannot keep go test from caching this result; run it with -count=1: %v", err)
	}
}

func spoilHeader(path string) error {
	// A line longer than the log's buffer gets the header written now, and not later over our mark.
	_ = os.Getenv(strings.Repeat("_", 16<<10))
	log, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = log.WriteString("!")
	return errors.Join(err, log.Close())
}
