package worker

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// A player puts a running game through a script, in the worker.
type player struct {
	*server
	live        Live
	offered     map[target.Op]bool
	results     []target.Result
	pendingSave func() ([]byte, error)
	folder      string
	diskFilled  bool             // a save to the slot has been hindered
	input       target.InputFate // the worst that a load did to the slot

	// The game may report from any goroutine.
	mutex     sync.Mutex
	current   *target.Result
	interject *target.Step
	waiting   <-chan struct{}
}

// standardError is the process's own, whatever the game puts in os.Stderr.
var standardError = os.Stderr

// play sends each step's result as it comes, so that a crash loses none.
func (s *server) play(request *protocol.Message) (*protocol.Message, error) {
	steps, err := protocol.Decode[[]target.Step](request.Data)
	if err != nil {
		return nil, err
	}
	p := &player{server: s, current: &target.Result{}}
	defer func() {
		_, _ = p.finishSave()
		process.Discard(p.folder) // if there is none, that does nothing
	}()
	p.start()
	for _, step := range steps {
		result, err := p.take(step)
		if err != nil {
			return nil, err
		}
		p.results = append(p.results, target.Result{Saved: result.Saved, Text: result.Text})
		if failure := s.guard.checkMemory(); failure != nil {
			return failure, nil
		}
		s.guard.begin(request)
		if request.Value.Bool() {
			_, _ = standardError.WriteString(s.marker)
		}
		s.send(&protocol.Message{Kind: protocol.Stepped, Data: protocol.Encode(*result)})
	}
	return &protocol.Message{Kind: protocol.Done, Value: schema.Int(int64(p.input))}, nil
}

func (p *player) start() {
	_, _ = p.finishSave()
	p.live = p.game.Start()
	p.offered = p.live.offered()
	if p.live.Observe != nil {
		p.live.Observe(p.observe)
	}
	if p.live.OnRestored != nil {
		p.live.OnRestored(func() {
			state := p.state()
			p.note(func(r *target.Result) { r.Restored = append(r.Restored, state) })
		})
	}
}

// finishSave waits for the save in the background.
func (p *player) finishSave() ([]byte, error) {
	finish := p.pendingSave
	if finish == nil {
		return nil, errors.New("no save was begun")
	}
	p.pendingSave = nil
	return finish()
}

func (p *player) note(change func(*target.Result)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change(p.current)
}

// focus makes a result the one that the game's reports go to, and returns the one before.
func (p *player) focus(result *target.Result, interject *target.Step) *target.Result {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	before := p.current
	p.current, p.interject = result, interject
	return before
}

func (p *player) take(step target.Step) (*target.Result, error) {
	result := &target.Result{}
	p.focus(result, step.Meanwhile)
	defer p.focus(&target.Result{}, nil)
	do := func() error { return p.do(step, result) }
	var err error
	if step.WatchDisk {
		result.Touched, err = p.watchingDisk(do)
	} else {
		err = do()
	}
	if p.waiting != nil {
		<-p.waiting
		p.waiting = nil
	}
	return result, err
}

// errNo stands for a refusal that comes with no words.
var errNo = errors.New("")

func unless(ok bool) error {
	if ok {
		return nil
	}
	return errNo
}

// do returns an error only for a step that the game was not given.
func (p *player) do(step target.Step, result *target.Result) error {
	if step.From > 0 && step.From <= len(p.results) {
		step.Save, step.Text = p.results[step.From-1].Saved, p.results[step.From-1].Text
	}
	lacksAction := step.Op == target.OpAct && p.live.Actions[step.Name] == nil
	if !p.offered[step.Op] || lacksAction {
		return fmt.Errorf("a game from Game.Start cannot do %s %s, though an earlier one could", step.Op, step.Name)
	}
	built := p.game.Canary.count()
	err := p.perform(step, result)
	if unusable, is := errors.AsType[machineError](err); is {
		return unusable
	}
	result.Canaries = p.game.Canary.count() - built
	if err != nil {
		result.Refused, result.Recovered, result.Reason = true, errors.Is(err, ErrRecovered), protocol.FirstLine(err.Error())
	}
	return nil
}

// state is the zero Value for a game that does not show it.
func (p *player) state() schema.Value {
	if p.live.State == nil {
		return schema.Value{}
	}
	return p.model.FromGo(reflect.ValueOf(p.live.State()))
}

func (p *player) look(r *target.Result) {
	r.State = p.state()
	if p.live.State == nil {
		if state, err := p.game.stateOf(p.live); err == nil { // the round trip reports a save that does not load
			r.State = p.model.FromGo(reflect.ValueOf(state))
		}
	}
	if p.live.Objects == nil {
		return
	}
	for _, o := range p.live.Objects() {
		if o.Revision != nil {
			o.Revision = new(*o.Revision)
		}
		r.Objects = append(r.Objects, target.Object{
			ID: o.ID, Owner: o.Owner, GUID: o.GUID, Mod: o.Mod, Placed: o.Placed, Unsaved: o.Unsaved,
			State: gotypes.Snapshot(o.State), Transient: gotypes.Snapshot(o.Transient), Detection: o.Detection, Revision: o.Revision,
		})
	}
}

func keepSave(save func() ([]byte, error), r *target.Result) error {
	data, err := save()
	if err == nil {
		r.Saved = formats.SingleFile(append([]byte{}, data...)) // the game may use its buffer again
	}
	return err
}

func (p *player) setValidator(name string) {
	if name == target.ValidatorNone {
		p.live.SetValidator(nil)
		return
	}
	p.live.SetValidator(func(v *target.Validation) {
		shown := *v
		shown.Counts = maps.Clone(v.Counts)
		p.note(func(r *target.Result) { r.Validations = append(r.Validations, shown) })
		if name != "" && name != target.ValidatorSilent {
			v.Cancel = name == target.ValidatorCancels
		}
	})
}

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
