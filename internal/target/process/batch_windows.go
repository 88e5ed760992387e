package process

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sys/windows"
)

func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".bat" || extension == ".cmd"
}

// percentVariable holds a percent sign. Quotes do not hide one from cmd.exe, but it expands a line only once.
const percentVariable = "COMPATCHECK_PERCENT"

// runByShell has cmd.exe run a batch file. Windows would do that by itself,
// but with the arguments quoted as for any other program, which cmd.exe reads otherwise.
func runByShell(cmd *exec.Cmd) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	words := []string{`"` + filepath.Clean(cmd.Path) + `"`}
	for _, argument := range cmd.Args[1:] {
		if !canBeQuoted(argument) {
			return fmt.Errorf("cmd.exe cannot give a batch file the argument %q; put it in the file itself", argument)
		}
		words = append(words, quoteForShell(argument))
	}
	line := strings.ReplaceAll(strings.Join(words, " "), "%", "%"+percentVariable+"%")
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.Env = append(cmd.Env, percentVariable+"=%")
	// /d runs nothing from the registry first, /v:off leaves ! alone, and /s takes off only the outer quotes.
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + line + `"`
	return nil
}

// canBeQuoted is false where cmd.exe would run a part of the argument. It knows no escape
// for a quote, so that one in the argument lays bare all that comes before the next.
func canBeQuoted(argument string) bool {
	parts := strings.Split(argument, `"`)
	for i := 1; i < len(parts); i += 2 {
		if strings.ContainsAny(parts[i], "&|<>^") {
			return false
		}
	}
	return len(parts)%2 == 1 && !strings.ContainsAny(argument, "\r\n")
}

var (
	plainWord = regexp.MustCompile(`^[-\w./\\:]+$`)
	// The program that a batch file passes an argument on to takes backslashes before a quote for escapes.
	backslashesBeforeQuote = regexp.MustCompile(`(\\+)("|$)`)
)

func quoteForShell(argument string) string {
	if plainWord.MatchString(argument) {
		return argument
	}
	argument = backslashesBeforeQuote.ReplaceAllString(argument, "$1$1$2")
	return `"` + strings.ReplaceAll(argument, `"`, `\"`) + `"`
}
