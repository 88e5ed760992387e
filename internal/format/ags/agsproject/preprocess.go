package agsproject

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// A comment, a string, a character, a word or number, a line end, or any other sign.
	tokenPattern = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.]+|\n|==|\S`)
	apiMacro     = regexp.MustCompile(`^SCRIPT_(API|COMPAT)_(v\d{3,})$`)
	lineEnds     = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// settingMacros are defined by the editor when a setting has that value.
var settingMacros = map[string]struct{ setting, value string }{
	"DEBUG":              {"DebugMode", "True"},
	"STRICT":             {"EnforceObjectBasedScript", "True"},
	"STRICT_STRINGS":     {"EnforceNewStrings", "True"},
	"STRICT_AUDIO":       {"EnforceNewAudio", "True"},
	"LRPRECEDENCE":       {"LeftToRightPrecedence", "True"},
	"NEW_DIALOGOPTS_API": {"UseOldCustomDialogOptionsAPI", "False"},
	"NEW_KEYINPUT_API":   {"UseOldKeyboardHandling", "False"},
}

// linesOf returns the tokens of each line, without comments.
func linesOf(source string) [][]string {
	lines := [][]string{nil}
	for _, token := range tokenPattern.FindAllString(lineEnds.Replace(source), -1) {
		switch {
		case token == "\n" || (strings.HasPrefix(token, "/*") && strings.Contains(token, "\n")):
			lines = append(lines, nil)
		case !strings.HasPrefix(token, "//") && !strings.HasPrefix(token, "/*"):
			lines[len(lines)-1] = append(lines[len(lines)-1], token)
		}
	}
	return lines
}

// preprocess returns the tokens that the compiler sees.
func (u *unit) preprocess(source string) ([]string, error) {
	var tokens []string
	var conditions []bool
	for _, line := range linesOf(source) {
		active, last := !slices.Contains(conditions, false), len(conditions)-1
		if len(line) < 2 || line[0] != "#" {
			if active {
				tokens = u.expand(tokens, line, nil)
			}
			continue
		}
		switch directive, rest := line[1], line[2:]; {
		case strings.HasPrefix(directive, "if") && len(rest) > 0:
			conditions = append(conditions, u.holds(directive, rest[0]))
		case (directive == "else" || directive == "endif") && last < 0:
			return nil, fmt.Errorf("an #%s has no #ifdef", directive)
		case directive == "else":
			conditions[last] = !conditions[last]
		case directive == "endif":
			conditions = conditions[:last]
		case directive == "define" && active && len(rest) > 0:
			u.macros[rest[0]] = rest[1:]
		case directive == "undef" && active && len(rest) > 0:
			delete(u.macros, rest[0])
		}
	}
	switch {
	case u.expansions > mostExpansions:
		return nil, errors.New("its macros expand without end")
	case len(conditions) > 0:
		return nil, errors.New("an #endif is missing")
	}
	return tokens, nil
}

const mostExpansions = 1 << 22

// expand appends tokens with their macros replaced, but for those that it is already inside.
func (u *unit) expand(out, tokens, inside []string) []string {
	for _, token := range tokens {
		body, isMacro := u.macros[token]
		if !isMacro || slices.Contains(inside, token) {
			out = append(out, token)
			continue
		}
		u.expansions += 1 + len(body) + len(inside)
		if u.expansions <= mostExpansions {
			out = u.expand(out, body, append(inside, token))
		}
	}
	return out
}

func (u *unit) holds(directive, operand string) bool {
	if strings.HasSuffix(directive, "ver") {
		reached := slices.Compare(u.project.editor(), ParseRelease(operand)) >= 0
		return reached == (directive == "ifver")
	}
	_, defined := u.macros[operand]
	return (defined || u.project.predefines(operand)) == (directive == "ifdef")
}

// editor returns the editor's release with all four parts. Projects have named it since about 3.2.
func (p *Project) editor() Release {
	release := ParseRelease(p.EditorVersion)
	if release == nil {
		release = Release{3, 1, 2}
	}
	return append(release, 0, 0, 0)[:4]
}

func (p *Project) predefines(macro string) bool {
	if when, ok := settingMacros[macro]; ok {
		return p.settings.field(when.setting) == when.value
	}
	api := apiMacro.FindStringSubmatch(macro)
	if api == nil {
		return macro == "AGS_NEW_STRINGS" || macro == "AGS_SUPPORTS_IFVER"
	}
	release := apiRelease(api[2])
	if p.settings.child("ScriptAPIVersion") == nil || slices.Compare(release, p.editor()) > 0 {
		return false
	}
	if api[1] == "API" {
		return slices.Compare(release, p.apiSetting("ScriptAPIVersion")) <= 0
	}
	return slices.Compare(release, p.apiSetting("ScriptCompatLevel")) >= 0
}

func (p *Project) apiSetting(name string) Release {
	if value := p.settings.field(name); apiMacro.MatchString("SCRIPT_API_" + value) {
		return apiRelease(value)
	}
	if name == "ScriptCompatLevel" {
		return p.editor()[:3] // "Highest", whose own macro is defined
	}
	return p.editor()
}

// apiRelease reads v360 as 3.6.0, and v36026 as 3.6.0.26.
func apiRelease(name string) Release {
	return ParseRelease(name[1:2] + "." + name[2:3] + "." + name[3:4] + "." + name[4:])
}
