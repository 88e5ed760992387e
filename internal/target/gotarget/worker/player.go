package worker

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// A player puts a running game through a script, in the worker.
type player struct {
	*server
	live       Live
	results    []target.Result
	finishSave func() ([]byte, error)
	folder     string
	diskFilled bool             // a save to the slot has been hindered
	input      target.InputFate // the worst that a load did to the slot

	// The game may report from any goroutine.
	mutex     sync.Mutex
	current   *target.Result
	interject *target.Step
	waiting   <-chan struct{}
}

// play sends each step's result as it comes, so that a crash loses none.
func (s *server) play(request *protocol.Message) (*protocol.Message, error) {
	steps, err := protocol.Decode[[]target.Step](request.Data)
	if err != nil {
		return nil, err
	}
	p := &player{server: s, current: &target.Result{}}
	defer p.tidyUp()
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
		s.send(&protocol.Message{Kind: protocol.Stepped, Data: protocol.Encode(*result)})
	}
	return &protocol.Message{Kind: protocol.Done, Value: schema.Int(int64(p.input))}, nil
}

func (p *player) start() {
	p.awaitSave()
	p.live = p.game.Start()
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

func (p *player) awaitSave() {
	if finish := p.finishSave; finish != nil {
		p.finishSave = nil
		_, _ = finish()
	}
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
	operation, known := operations[step.Op]
	lacksAction := step.Op == target.OpAct && p.live.Actions[step.Name] == nil
	if !known || !operation.offered(p.live) || lacksAction {
		return fmt.Errorf("a game from Game.Start cannot do %s %s, though an earlier one could", step.Op, step.Name)
	}
	built := p.game.Canary.count()
	err := operation.do(p, step, result)
	if unusable, is := errors.AsType[machineError](err); is {
		return unusable
	}
	result.Canaries = p.game.Canary.count() - built
	if err != nil {
		result.Refused, result.Recovered, result.Reason = true, errors.Is(err, ErrRecovered), protocol.FirstLine(err.Error())
	}
	return nil
}

func (p *player) state() schema.Value { return p.model.FromGo(reflect.ValueOf(p.live.State())) }

func (p *player) look(_ target.Step, r *target.Result) error {
	r.State = p.state()
	if p.live.Objects == nil {
		return nil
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
	return nil
}

func (p *player) load(step target.Step, r *target.Result) error {
	err := p.live.Load(step.Save.Data())
	if err == nil && p.live.Losses != nil {
		r.Losses = p.live.Losses()
	}
	return err
}

func keepSave(save func() ([]byte, error), r *target.Result) error {
	data, err := save()
	if err == nil {
		r.Saved = formats.SingleFile(append([]byte{}, data...)) // the game may use its buffer again
	}
	return err
}

func (p *player) endSave(_ target.Step, r *target.Result) error {
	finish := p.finishSave
	p.finishSave = nil
	if finish == nil {
		return errors.New("no save was begun")
	}
	return keepSave(finish, r)
}

func (p *player) setValidator(step target.Step, _ *target.Result) error {
	if step.Name == target.ValidatorNone {
		p.live.SetValidator(nil)
		return nil
	}
	p.live.SetValidator(func(v *target.Validation) {
		shown := *v
		shown.Counts = maps.Clone(v.Counts)
		p.note(func(r *target.Result) { r.Validations = append(r.Validations, shown) })
		if cmp.Or(step.Name, target.ValidatorSilent) != target.ValidatorSilent {
			v.Cancel = step.Name == target.ValidatorCancels
		}
	})
	return nil
}
