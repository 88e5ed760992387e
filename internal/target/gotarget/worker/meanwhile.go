package worker

import (
	"regexp"
	"runtime"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// observe records an event. At the first one of an object, it tries the step that was to run meanwhile.
func (p *player) observe(phase target.Phase, subject string) {
	var interject *target.Step
	p.note(func(r *target.Result) {
		r.Events = append(r.Events, target.Event{Phase: phase, Subject: subject})
		if phase != target.PhaseLog && phase != target.PhaseBaseMap {
			interject, p.interject = p.interject, nil
		}
	})
	if interject != nil {
		p.tryMeanwhile(*interject)
	}
}

// tryMeanwhile uses another goroutine, since a game may fairly make the call wait on a lock that its save holds.
func (p *player) tryMeanwhile(step target.Step) {
	inner, over := &target.Result{}, make(chan struct{})
	outer := p.focus(inner, nil)
	defer p.focus(outer, nil)
	go p.interjection(step, inner, over)
	for blocked := 0; blocked < 3; {
		select {
		case <-over:
			outer.Meanwhile = inner
			return
		case <-time.After(2 * time.Millisecond):
		}
		blocked++
		if !interjectionIsBlocked() {
			blocked = 0
		}
	}
	p.waiting = over
}

func (p *player) interjection(step target.Step, result *target.Result, over chan<- struct{}) {
	defer func() {
		if cause := recover(); cause != nil {
			p.send(panicked(cause))
			exit()
		}
		close(over)
	}()
	_ = p.do(step, result) // a step that the game cannot do has no effect to see
}

var blockedState = regexp.MustCompile(`^goroutine \d+ \[(?:sync\.|chan |select|sleep)`)

// interjectionIsBlocked asks the runtime, as a timer could not tell a lock from a busy machine.
func interjectionIsBlocked() bool {
	stacks := make([]byte, 1<<18)
	return blockedState.MatchString(protocol.GoroutineWith(string(stacks[:runtime.Stack(stacks, true)]), "(*player).interjection("))
}
