package satisfactory_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// cpuTime returns the processor time of all threads so far, the collector's among them.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// onlyDecode names the save that a copy of the test binary decodes in place of running tests.
const onlyDecode = "COMPATCHECK_TEST_ONLY_DECODE"

func TestMain(m *testing.M) {
	path := os.Getenv(onlyDecode)
	if path == "" {
		os.Exit(m.Run())
	}
	if err := decodeAndPrintStatus(path); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// decodeAndPrintStatus tells the process's own peak, as the one that its parent can ask for starts at the parent's.
func decodeAndPrintStatus(path string) error {
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if _, err := format.Decode(file, nil); err != nil {
		return err
	}
	status, err := os.ReadFile("/proc/self/status")
	fmt.Print(string(status))
	return err
}

// reportPeak reports the most resident memory of a process that only decodes the save.
func reportPeak(b *testing.B, path string) {
	self, err := os.Executable()
	require.NoError(b, err)
	child := exec.CommandContext(b.Context(), self)
	child.Env = append(os.Environ(), onlyDecode+"="+path)
	status, err := child.CombinedOutput()
	require.NoError(b, err, "%s", status)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, err = fmt.Sscan(peak, &kilobytes)
	require.NoError(b, err)
	b.ReportMetric(kilobytes/1024, "peak-MB")
}
