package gotarget

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

var (
	frameLines = regexp.MustCompile(`(?m)^(\S.*)\([^()]*\)\r?\n\t(.*?:\d+)`)
	fatalLine  = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	ourFrame   = regexp.MustCompile(`^(panic$|runtime[./]|testing\.|reflect\.)|/compatcheck/(harness|internal/target/gotarget|internal/target/gotypes)\.`)
)

// fatalReason picks the runtime's own words from what a dead worker printed.
func fatalReason(output string, ending error) string {
	if line := fatalLine.FindString(output); line != "" {
		return firstLine(line)
	}
	reason := "the process ended: exit status 0"
	if ending != nil {
		reason = "the process ended: " + ending.Error()
	}
	if cause := process.Cause(output); cause != "" {
		reason += ", after printing: " + cause
	}
	return firstLine(reason)
}

func firstLine(text string) string {
	const longest = 300
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > longest {
		line = line[:longest] + "…"
	}
	return strings.ToValidUTF8(strings.TrimSpace(line), "")
}

// trimTrace keeps the frames of one goroutine that say something, each once:
// not the runtime's or ours, and without the addresses that differ from run to run.
func trimTrace(dump string) string {
	const innermost, outermost = 6, 8
	var frames []string
	for _, match := range frameLines.FindAllStringSubmatch(dump, -1) {
		if strings.HasSuffix(match[1], "/internal/target/gotarget.Serve") {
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

// goroutineWith returns the first goroutine of a dump whose text holds the clue.
func goroutineWith(dump, clue string) string {
	for block := range strings.SplitSeq(dump, "\n\n") {
		if strings.Contains(block, clue) {
			return block
		}
	}
	return ""
}
