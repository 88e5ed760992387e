package redact

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A separator may have been escaped any number of times.
const separator = `[/\\]+`

var (
	windowsHome = regexp.MustCompile(`(?i)(?:\b[a-z]:|/mnt/[a-z]|/cygdrive/[a-z]|\B/[a-z])` + separator + `(?:Users|home)` + separator +
		`(?:[^/\\\s"':;,]+(?: [^/\\\s"':;,]+){1,2}(` + separator + `)|[^/\\\s"':;,]+)`)
	namesFile = regexp.MustCompile(`\.\pL|…`)
)

// home finds this user's home folder, and by their usual places those of whoever built the game or stored a result.
type home struct {
	own []*regexp.Regexp
	// usual has groups for what comes before, the folder, and the rest of the path.
	usual *regexp.Regexp
}

func newHome() home {
	var h home
	usual := `(?:/var)?/home/[\w.@-]+|/Users/[\w.@-]+|/root`
	for _, folder := range homeFolders() {
		parts := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
		for i, part := range parts {
			parts[i] = strings.ReplaceAll(regexp.QuoteMeta(part), " ", "(?: |%20)")
		}
		switch {
		case len(parts) == 1:
			usual += "|/" + parts[0]
		case len(parts) > 1:
			h.own = append(h.own, regexp.MustCompile(`(?i)(?:\.\.`+separator+`)*(?:\\*/|\\+)?`+strings.Join(parts, separator)+`($|[^\pL\d_-])`))
		}
	}
	h.usual = regexp.MustCompile(`(^|[^\w.~*/\]-]|://)(?:\.\./)*(?:\.\.)?(` + usual + `)\b((?:/[^\s"':;,()]*)?…?)`)
	return h
}

func homeFolders() (folders []string) {
	for _, name := range []string{"HOME", "USERPROFILE"} {
		folder := strings.ToValidUTF8(os.Getenv(name), "")
		if linked, err := filepath.EvalSymlinks(folder); err == nil && folder != "" && linked != folder {
			folders = append(folders, strings.ToValidUTF8(linked, ""))
		}
		folders = append(folders, folder)
	}
	return folders
}

func (h home) hide(text string) string {
	for _, own := range h.own {
		text = own.ReplaceAllString(text, "~$1")
	}
	text = windowsHome.ReplaceAllString(text, "~$1")
	return h.usual.ReplaceAllStringFunc(text, func(match string) string {
		group := h.usual.FindStringSubmatch(match)
		before, folder, rest := group[1], group[2], group[3]
		// A place in a save, or a node in Godot, is spelt like a path: /home/rooms, /root/Main.
		if _, err := os.Lstat(folder + rest); err != nil && before != "=" && !namesFile.MatchString(rest) {
			return match
		}
		return before + "~" + rest
	})
}
