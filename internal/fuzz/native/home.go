package native

import (
	"os"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/home"
)

// homeVariable tells a fuzzing process that has started again where its home is.
const homeVariable = "COMPATCHECK_FUZZ_HOME"

// enterHome gives this process, and those that it starts, a private home that goes with the inbox.
func (s *session) enterHome(setenv func(name, value string)) (dir string, err error) {
	dir, err = os.MkdirTemp(string(s.inbox), "home-")
	if err != nil {
		return "", err
	}
	private, err := home.In(dir)
	if err != nil {
		return "", err
	}
	for _, variable := range private.Variables(nil) {
		name, value, _ := strings.Cut(variable, "=")
		setenv(name, value)
	}
	return dir, nil
}

// ownHome gives a fuzzing process a home apart from the others'. Go starts them all with the same
// variables, which the game's init functions have read by now, so the process starts again where it can.
func (s *session) ownHome() (*home.Home, error) {
	if dir := os.Getenv(homeVariable); dir != "" {
		return home.At(dir), nil
	}
	dir, err := s.enterHome(func(name, value string) { _ = os.Setenv(name, value) })
	if err != nil {
		return nil, err
	}
	return home.At(dir), restart(s.Dir, homeVariable+"="+dir)
}
