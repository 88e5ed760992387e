package progress

import (
	"cmp"
	"fmt"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

const logInterval = 10 * time.Second

// Begin starts the work that [Line.Clear] ends. Off a terminal, the latest text is then written as a whole line
// at intervals. The clock brings that about and not Set, so that a log shows life during one long load or build.
func (l *Line) Begin() {
	if l.columns != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	started := time.Now()
	l.logging = time.AfterFunc(logInterval, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.logging == nil {
			return
		}
		text := cmp.Or(l.text, "working")
		if l.Filter != nil {
			text = l.Filter(text)
		}
		line := fmt.Sprintf("[%s] %s\n", time.Since(started).Round(time.Second), termtext.Safe(text))
		_, _ = l.w.Write(cilog.Text([]byte(line)))
		l.logging.Reset(logInterval)
	})
}
