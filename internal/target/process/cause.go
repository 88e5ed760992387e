package process

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// How runtimes report a failure, the most certain first. The groups of a match make up the cause.
var failureReports = []*regexp.Regexp{
	regexp.MustCompile(`(?m)(?s:.*)^Traceback \(most recent call last\):\n(?:\s.*\n)*(\S.*)`),                  // Python, the last of a chain
	regexp.MustCompile(`(?m)^((?:panic|fatal error): .*)`),                                                     // Go
	regexp.MustCompile(`(?m)^Unhandled [Ee]xception[.:]\s*(\S.*)`),                                             // .NET, Mono
	regexp.MustCompile(`(?m)^Exception in thread "[^"]*" (.*)`),                                                // Java
	regexp.MustCompile(`(?m)^thread .* (panicked at .*:)\n(.*)`),                                               // Rust
	regexp.MustCompile(`(?m)^terminate called after throwing an instance of '(.*)'(?:\n\s*what\(\):\s*(.*))?`), // C++
	regexp.MustCompile(`(?m)^SUMMARY: (\w+Sanitizer: .*)`),
	regexp.MustCompile(`(?m)^(SCRIPT ERROR: .*)`),                                        // Godot
	regexp.MustCompile(`(?m)^(.*)\nstack traceback:`),                                    // Lua
	regexp.MustCompile(`(?m)^((?:Uncaught )?[\w.]*(?:Error|Exception)\b.*)\n\s+at \S`),   // JavaScript
	regexp.MustCompile(`(?ms)^((?:Uncaught )?[\w.]*(?:Error|Exception): .*?)\n\s+at \S`), // the same, with a message of several lines
}

var terminalCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// Cause picks from a failed program's output the one line that says why: the
// message of an uncaught exception or panic, or else the last that is not part of a trace.
func Cause(output string) string {
	output = plain(output)
	if cause := reportedIn(output); cause != "" {
		return cause
	}
	for _, line := range slices.Backward(strings.Split(strings.TrimSpace(output), "\n")) {
		if line != "" && line[0] != ' ' && line[0] != '\t' {
			return oneLine(line)
		}
	}
	return ""
}

// Message puts on one line what a game gave as its reason. Unlike in a log, the start of that says the most.
func Message(reason string) string {
	reason = plain(reason)
	return cmp.Or(reportedIn(reason), oneLine(reason))
}

func plain(output string) string {
	return terminalCode.ReplaceAllString(strings.ReplaceAll(output, "\r\n", "\n"), "")
}

func reportedIn(output string) string {
	for _, report := range failureReports {
		if match := report.FindStringSubmatch(output); match != nil {
			return oneLine(strings.Join(match[1:], " "))
		}
	}
	return ""
}

// WithCause puts a cause, if there is one, before how a program ended.
func WithCause(how, cause string) string {
	if cause == "" {
		return how
	}
	return cause + " (" + how + ")"
}

func oneLine(text string) string {
	const longest = 200
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
