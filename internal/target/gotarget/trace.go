package gotarget

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

var (
	frameLines  = regexp.MustCompile(`(?m)^(\S.*)\([^()]*\)\r?\n\t(.*?:\d+)`)
	fatalLine   = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	bottomFrame = regexp.MustCompile(`(?m)^(main\.main|testing\.tRunner)\(`)
	ourFrame    = regexp.MustCompile(`^(panic$|runtime[./]|testing\.|reflect\.)|/compatcheck/(harness|internal/target/(gotypes|gotarget(/(worker|protocol|study))?))\.`)
)

// fatalReason picks the runtime's own words from what a dead worker printed.
func fatalReason(output string, ending error) string {
	if line := fatalLine.FindString(output); line != "" {
		return protocol.FirstLine(line)
	}
	reason := "the process ended: exit status 0"
	if ending != nil {
		reason = "the process ended: " + ending.Error()
	}
	if cause := process.Cause(output); cause != "" {
		reason += ", after printing: " + cause
	}
	return protocol.FirstLine(reason)
}

// trimTrace keeps the frames of one goroutine that say something, each once:
// not the runtime's or ours, and without the addresses that differ from run to run.
func trimTrace(dump string) string {
	const innermost, outermost = 6, 8
	const serveFrame = "/internal/target/gotarget/worker.Serve"
	if !strings.Contains(dump, serveFrame) && bottomFrame.MatchString(dump) {
		// A long dump lacks its middle. If Serve was in that, the frames after the gap only started the worker.
		dump, _, _ = strings.Cut(dump, "\n… ")
	}
	var frames []string
	for _, match := range frameLines.FindAllStringSubmatch(dump, -1) {
		if strings.HasSuffix(match[1], serveFrame) {
			break // what is below started the worker
		}
		if frame := match[1] + "\n\t" + match[2]; !ourFrame.MatchString(match[1]) && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	if len(frames) > innermost+outermost {
		frames = slices.Concat(frames[:innermost], []string{"..."}, frames[len(frames)-outermost:])
	}
	return strings.Join(frames, "\n")
}
