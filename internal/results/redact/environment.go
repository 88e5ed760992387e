package redact

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const secretMarker = "[secret]"

var (
	// secretName matches the name of a variable that holds a secret. Short words count only by themselves, to spare KEYBOARD and PATH.
	secretName = regexp.MustCompile(`(?i)SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|WEBHOOK|CONNECTION_?STRING|` +
		`(?:TOKEN|KEY|PASS|AUTH|COOKIE|[^D]PWD)S?(?:$|[^A-Z])|` +
		`(?:^|[^A-Z])(?:PW|PAT|PIN|JWT|DSN|SALT|T?OTP|CREDS|CERT|CERTIFICATE|KEYSTORE|SERIAL|LICEN[CS]E|AUTHORIZATION|VDF)(?:$|[^A-Z])`)
	switchValue = regexp.MustCompile(`(?i)^(?:true|false|yes|no|on|off|none|null|\d?)$`)

	// The group of each of these is a secret by its place, whatever the environment that it came from.
	secretPlaces = []*regexp.Regexp{
		regexp.MustCompile(`://[^\s/:@]*:([^\s/]+)@`),
		regexp.MustCompile(`https?://([^\s/:@]{8,})(?::[^\s/]*)?@`),
		regexp.MustCompile(`(?i)[?&;]\w*(?:token|key|secret|password|pwd|sig|signature)=([^\s&;"']+)`),
		regexp.MustCompile(`(?i)authorization["']?: *["']?(?:basic|bearer|token) ([^\s"']+)`),
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?)(?:-----END|\z)`),
	}
	// These match a variable as programs print it: on a line of its own, in quotes, or among other words.
	assignments = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^[\t ]*([A-Z][A-Z0-9_]*)=([^\r\n]+)`),
		regexp.MustCompile(`\b([A-Z][A-Z0-9_]*)["']? *(?:=>|=|:) *(?:"((?:[^"\\\n]|\\.)+)|'((?:[^'\\\n]|\\.)+))`),
		regexp.MustCompile(`\b([A-Z][A-Z0-9_]*)=([^\s"']+)`),
	}
)

// secrets holds the values that are never shown.
type secrets struct {
	values []string
	parts  dictionary
}

// AddVariables learns the secrets among some NAME=VALUE pairs.
func (r *Redactor) AddVariables(variables []string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if isSecret(name, value) {
			r.secrets.add(value)
		}
		for _, place := range placesOfSecrets(value) {
			r.secrets.add(value[place.from:place.to])
		}
	}
}

// isSecret spares a switch, and the path of a file that holds a secret, as other paths share its folders.
func isSecret(name, value string) bool {
	if !secretName.MatchString(name) || switchValue.MatchString(value) {
		return false
	}
	if !filepath.IsAbs(value) {
		return true
	}
	_, err := os.Lstat(value)
	return err != nil
}

func (s *secrets) add(value string) {
	s.parts.add(value)
	for line := range strings.Lines(value) {
		s.parts.add(line)
	}
	if len(value) >= shortestStart {
		s.values = append(s.values, value)
	}
}

func placesOfSecrets(text string) (spans []span) {
	for _, place := range secretPlaces {
		for _, match := range place.FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, span{match[2], match[3]})
		}
	}
	for _, assignment := range assignments {
		for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
			// Whichever group holds the value, it is the last that matched.
			match = slices.DeleteFunc(match, func(at int) bool { return at < 0 })
			if isSecret(text[match[2]:match[3]], text[match[4]:match[5]]) {
				spans = append(spans, span{match[4], match[5]})
			}
		}
	}
	return spans
}

func (s *secrets) hide(text string) string {
	isMarker := func(words []string, _ bool) bool { return slices.Equal(words, []string{key(secretMarker)}) }
	spans := append(placesOfSecrets(text), s.parts.find(text, isMarker)...)
	// The dictionary sees no punctuation, which much of a password may be.
	for _, value := range s.values {
		for at := 0; strings.Contains(text[at:], value); {
			from := at + strings.Index(text[at:], value)
			at = from + len(value)
			spans = append(spans, span{from, at})
		}
	}
	return replace(text, spans, func(string) string { return secretMarker })
}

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
