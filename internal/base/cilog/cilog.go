// Package cilog keeps a CI runner from obeying what is printed to its log.
//
// A runner reads all that a job prints, and a game or a save can put any text there. GitHub's takes
// a line that starts with :: for a command, and ##[ anywhere. Azure has ##vso[, TeamCity ##teamcity[,
// and GitLab section_start: and section_end:.
package cilog

import (
	"fmt"
	"regexp"
)

// The last character of a match is the one that is respelt.
var (
	atLineStart = regexp.MustCompile(`(?m)(?:^|\r)[\t\v\f\x{85}\x{FEFF}\p{Z}]*::`)
	anywhere    = regexp.MustCompile(`(?i)##[a-z]*\[|section_(?:start|end):`)
)

// Text breaks each command with a backslash.
func Text(text []byte) []byte { return respell(text, `\%c`, atLineStart, anywhere) }

// JSON leaves the value as it is. No line of JSON starts with a colon, and the other commands can only be in strings.
func JSON(text []byte) []byte { return respell(text, `\u%04x`, anywhere) }

// Markup leaves the content of XML or HTML as it is.
func Markup(text []byte) []byte { return respell(text, `&#%d;`, atLineStart, anywhere) }

// Annotations is [Text] for lines that are each a GitHub command of our own.
func Annotations(text []byte) []byte { return respell(text, `\%c`, anywhere) }

func respell(text []byte, spelling string, commands ...*regexp.Regexp) []byte {
	for _, command := range commands {
		text = command.ReplaceAllFunc(text, func(match []byte) []byte {
			last := len(match) - 1
			return fmt.Appendf(match[:last:last], spelling, match[last])
		})
	}
	return text
}
