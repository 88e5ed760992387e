package gotarget

import (
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/compatcheck/compatcheck/oracles"
)

// observe records an event. At the first one of an object, it tries the step that was to run meanwhile.
func (p *player) observe(phase oracles.Phase, subject string) {
	var interject *oracles.Step
	p.note(func(r *oracles.Result) {
		r.Events = append(r.Events, oracles.Event{Phase: phase, Subject: subject})
		if phase != oracles.PhaseLog && phase != oracles.PhaseBaseMap {
			interject, p.interject = p.interject, nil
		}
	})
	if interject != nil {
		p.tryMeanwhile(*interject)
	}
}

// tryMeanwhile uses another goroutine, since a game may fairly make the call wait on a lock that its save holds.
func (p *player) tryMeanwhile(step oracles.Step) {
	inner, over := &oracles.Result{}, make(chan struct{})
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
		if blocked++; !interjectionIsBlocked() {
			blocked = 0
		}
	}
	p.waiting = over
}

func (p *player) interjection(step oracles.Step, result *oracles.Result, over chan<- struct{}) {
	defer func() {
		if cause := recover(); cause != nil {
			p.send(&message{kind: crashed, text: fmt.Sprint("panic: ", cause), data: debug.Stack()})
			leave()
		}
		close(over)
	}()
	_ = p.do(step, result) // a step that the game cannot do has no effect to see
}

var blockedState = regexp.MustCompile(`^goroutine \d+ \[(?:sync\.|chan |select|sleep)`)

// interjectionIsBlocked asks the runtime, as a timer could not tell a lock from a busy machine.
func interjectionIsBlocked() bool {
	stacks := make([]byte, 1<<18)
	return blockedState.MatchString(goroutineWith(string(stacks[:runtime.Stack(stacks, true)]), "(*player).interjection("))
}
