package progress

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

const (
	logInterval = 10 * time.Second
	// noticeable is how long work on a terminal takes before it counts as long.
	noticeable = 2 * time.Second
)

// Begin starts the work that [Line.Clear] ends. Off a terminal, the latest text is then written as a whole line
// at intervals. The clock brings that about and not Set, so that a log shows life during one long load or build.
func (l *Line) Begin() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started, l.isLong = time.Now(), false
	first := logInterval
	if l.columns != nil {
		first = noticeable
	}
	l.logging = time.AfterFunc(first, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.logging == nil {
			return
		}
		l.isLong = true
		l.sayHeld()
		if l.columns != nil {
			return
		}
		text := cmp.Or(l.text, "working")
		if l.Filter != nil {
			text = l.Filter(text)
		}
		l.log(text)
		l.logging.Reset(logInterval)
	})
}

// Say writes a line that stays, once the work has turned out to be long. The result of a short run says it soon enough.
func (l *Line) Say(text func() string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = append(l.held, text)
	if l.isLong && l.logging != nil {
		l.sayHeld()
	}
}

func (l *Line) sayHeld() {
	for _, text := range l.held {
		if l.shown != "" {
			fmt.Fprint(l.w, strings.Repeat(" ", termtext.Width(l.shown)), "\r")
			l.shown = ""
		}
		l.log(text())
	}
	l.held = nil
}

func (l *Line) log(text string) {
	line := fmt.Sprintf("[%s] %s\n", time.Since(l.started).Round(time.Second), termtext.Safe(text))
	_, _ = l.w.Write(cilog.Text([]byte(line)))
}
