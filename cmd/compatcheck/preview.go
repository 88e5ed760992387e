package main

import (
	"fmt"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// previewer returns the function that shows the first few errors of a long check while it goes on.
func (a *app) previewer() func(finding.Finding) {
	const mostShown = 5
	var mutex sync.Mutex
	shown := map[string]bool{}
	return func(f finding.Finding) {
		mutex.Lock()
		defer mutex.Unlock()
		key := string(f.Rule.Fault()) + f.Path
		if len(shown) == mostShown || shown[key] {
			return
		}
		shown[key] = true
		a.progress.Say(func() string {
			f = a.redactor().Copy(f)
			return fmt.Sprintf("found %s  version %s  %s", f.Rule, f.Version, strings.TrimSpace(f.Path+"  "+f.Message))
		})
	}
}
