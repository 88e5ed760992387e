package gotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/study"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// A pool is the workers of one command.
type pool struct {
	*process.Pool[*workerProcess]
	command     command
	timeout     time.Duration // for a small save
	memory      int64         // the configured cap, or 0
	heedsFaults bool          // in the log, which the study does not
	local       *Local        // if set, it stands in for any worker but a fresh one
}

func newPool(c command, timeout time.Duration, memory int64) *pool {
	return &pool{Pool: process.NewPool(process.Games, c.start), command: c, timeout: timeout, memory: memory}
}

// Query makes a request that calls neither Save nor Load, so any failure is an error.
func (p *pool) Query(ctx context.Context, request *protocol.Message) (*protocol.Message, error) {
	request.Allowance = max(startAllowance, p.timeout)
	r, err := p.ask(ctx, request, false, false)
	switch {
	case err != nil:
		return nil, err
	case r.Kind == protocol.Hung:
		return nil, fmt.Errorf("the game's Generators, Examples or Start, or a function that converts its saves, was %s; if it is only slow, set `target.timeout` above that\n%s", r.Text, r.output)
	case r.Kind != protocol.Done && r.output != "":
		return nil, fmt.Errorf("%s\n%s", r.Text, r.output)
	case r.Kind != protocol.Done:
		return nil, errors.New(r.Text)
	}
	return r.Message, nil
}

// Exchange saves or loads; see [study.Workers].
func (p *pool) Exchange(ctx context.Context, v *study.View, request target.Request) (outcome target.Outcome, hides bool, err error) {
	m := &protocol.Message{Kind: protocol.AskResave, Rules: v.Rules, InJSON: v.InJSON, Save: request.Save, Before: request.Before, Value: request.State}
	size := m.Size()
	switch {
	case request.Own != 0:
		m.Kind, m.Text = protocol.AskSave, strconv.Itoa(request.Own)
	case request.State.Exists():
		m.Kind, size = protocol.AskSave, roughSize(request.State)
	case request.Before != nil:
		m.Kind = protocol.AskResaveAfter
	}
	r, err := p.run(ctx, m, size, request)
	if err != nil {
		return outcome, false, err
	}
	outcome = r.outcome()
	outcome.State, outcome.Saved = v.Complete(r.state), r.Save
	if v.SavesOnly {
		outcome.State = schema.Value{}
	}
	outcome.Saving = r.saving && r.Kind != protocol.Done
	return outcome, r.Value.Bool(), nil
}

// run sends a message that calls the game, with the request's limits and time for a save of this size.
func (p *pool) run(ctx context.Context, m *protocol.Message, size int, request target.Request) (response, error) {
	m.Allowance = process.Allowance(p.timeout, size)
	m.Memory = min(cmp.Or(request.Memory, p.memory), cmp.Or(p.memory, request.Memory)) // the lower of the caps that are set
	r, err := p.ask(ctx, m, request.Fresh, request.Log || p.heedsFaults)
	if err == nil && r.Kind == protocol.Failed {
		err = errors.New(r.Text)
	}
	return r, err
}

func (p *pool) ask(ctx context.Context, request *protocol.Message, fresh, listens bool) (r response, err error) {
	if p.local != nil && !fresh {
		return p.local.ask(request)
	}
	err = p.With(ctx, fresh, func(w *workerProcess) (err error) {
		// The worker's own guard sees neither its children nor what C code takes.
		budget := process.Budget(p.memory, request.Size())
		stop := w.meter.Watch(budget)
		if listens {
			r, err = w.awaitAndListen(ctx, request)
		} else {
			r, err = w.await(ctx, request.Allowance, request)
		}
		if stop() && err == nil {
			r.Message, w.isUsable = protocol.Runaway(budget), false
		}
		return err
	})
	return r, err
}

func roughSize(v schema.Value) int {
	size := 8 + len(v.Text())
	for _, item := range v.Items() {
		size += roughSize(item)
	}
	for _, m := range v.Members() {
		size += len(m.Key) + roughSize(m.Value)
	}
	return size
}

// A response is all the replies to one request. Its message is the last.
type response struct {
	*protocol.Message
	saving bool         // the game began to save
	state  schema.Value // after the load
	saved  *protocol.Message
	steps  []target.Result
	// stepFaults has, for each step, the first line of its log that means a fault.
	stepFaults []string
	output     string
}

// readResponse reads replies up to the last, or up to an error.
func readResponse(next func() (*protocol.Message, error)) (r response, err error) {
	for {
		reply, err := next()
		if err != nil {
			return r, err
		}
		r.Message = reply
		switch reply.Kind {
		case protocol.Saving:
			r.saving, r.state = true, reply.Value
		case protocol.Saved:
			r.saved = reply
		case protocol.Stepped:
			step, err := protocol.Decode[target.Result](reply.Data)
			if err != nil {
				return r, err
			}
			r.steps = append(r.steps, step)
		default:
			return r, nil
		}
	}
}

var statuses = map[protocol.Kind]target.Status{
	protocol.Done: target.Loaded, protocol.Refused: target.Refused, protocol.Recovered: target.Recovered,
	protocol.Crashed: target.Crashed, protocol.Hung: target.Hung, protocol.Impossible: target.Refused,
}

func (r response) outcome() target.Outcome {
	outcome := target.Outcome{Status: statuses[r.Kind], Reason: protocol.FirstLine(r.Text), Output: r.output, Impossible: r.Kind == protocol.Impossible}
	if r.Kind == protocol.Crashed {
		outcome.Exhausted = r.Memory > 0 || strings.Contains(r.Text, "out of memory") // the Go runtime's words
	}
	for _, step := range r.steps {
		outcome.Canaries += step.Canaries
	}
	return outcome
}
