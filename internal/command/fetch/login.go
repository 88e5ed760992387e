package fetch

import (
	"errors"
	"net/url"

	"github.com/compatcheck/compatcheck/internal/base/git"
)

// LoginVariable holds [Options.Login]. A flag would show the token to every process.
const LoginVariable = "COMPATCHECK_LOGIN"

// loggedIn has git give a token to its own server alone, and store it nowhere.
func loggedIn(command git.Command, login string) (git.Command, error) {
	if login == "" {
		return command, nil
	}
	address, err := url.Parse(login)
	if err != nil || address.Host == "" {
		return command, errors.New(LoginVariable + " must be an address such as https://USER:TOKEN@example.com")
	}
	token, hasToken := address.User.Password()
	if !hasToken {
		return command, nil // a runner that keeps the token out of addresses has told git of it
	}
	const helper = `!answer() { printf 'username=%s\npassword=%s\n' "$COMPATCHECK_GIT_USER" "$COMPATCHECK_GIT_TOKEN"; }; answer`
	server := address.Scheme + "://" + address.Host
	command.Env = append(command.Env, "COMPATCHECK_GIT_USER="+address.User.Username(), "COMPATCHECK_GIT_TOKEN="+token)
	return command.Set(
		"credential.helper=", "credential."+server+".helper="+helper,
		// A job has no SSH key for the submodules.
		"url."+server+"/.insteadOf=git@"+address.Hostname()+":", "url."+server+"/.insteadOf=ssh://git@"+address.Hostname()+"/",
	), nil
}
