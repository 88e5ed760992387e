package finding

import (
	"regexp"
	"slices"
	"strings"
)

// A traceStyle is how a runtime prints a stack. The first group of a frame is its file, and the second its place there.
type traceStyle struct {
	frame           *regexp.Regexp
	isInnermostLast bool
	// isByFunction means that the place is a function, in which each type of exception is one fault.
	isByFunction bool
}

var traceStyles = []traceStyle{
	{frame: regexp.MustCompile(`(?m)^\t(.*\.go):(\d+)`)},
	// In Python every line that reads a key can raise, so one missing handler would be a finding for each.
	{frame: regexp.MustCompile(`(?m)^\s*File "(.+)", line \d+, in (\S+)`), isInnermostLast: true, isByFunction: true},
	// JavaScript has the column too, as a bundle may be one line.
	{frame: regexp.MustCompile(`(?m)^\s+at (?:.* \()?(.+?):(\d+:\d+)\)?\r?$`)},
	{frame: regexp.MustCompile(`(?m)^\t(.+\.lua):(\d+): in `)},
	{frame: regexp.MustCompile(`(?m)^\s+at .* in (.+\.cs):(?:line )?(\d+)`)},
	{frame: regexp.MustCompile(`(?m)^\s+#\d+ 0x\w+ in .* (\S+?):(\d+)`)}, // a sanitizer
	{frame: regexp.MustCompile(`(?m)^\s+[Aa]t: .*?(res://[^:]+):(\d+)`)}, // Godot
}

var notTheGames = regexp.MustCompile(`(?i)runtime/.*\.go$|^node:|^<|/(node_modules|site-packages|dist-packages)/|/lib/python\d|/python\d+/lib/|^/usr/(include|lib|share)/|libsanitizer|(^|/)compatcheck(_godot\d)?\.\w+$`)

// siteIn returns the innermost place of the game's own code in a stack, or "".
func siteIn(output, exception string) string {
	for _, style := range traceStyles {
		frames := style.frame.FindAllStringSubmatch(output, -1)
		if style.isInnermostLast {
			slices.Reverse(frames)
		}
		for _, frame := range frames {
			path := strings.ReplaceAll(frame[1], `\`, "/")
			if notTheGames.MatchString(path) {
				continue
			}
			site := path[strings.LastIndex(path, "/")+1:] + ":" + frame[2]
			if style.isByFunction {
				return site + " " + exception
			}
			return site
		}
	}
	return ""
}
