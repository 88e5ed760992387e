package gotarget

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/schema"
)

// A response is all the replies to one request. Its message is the last.
type response struct {
	*protocol.Message
	saving bool         // the game began to save
	state  schema.Value // after the load
	saved  *protocol.Message
	steps  []target.Result
	output string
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
	protocol.Crashed: target.Crashed, protocol.Hung: target.Hung,
}

func (r response) outcome() target.Outcome {
	outcome := target.Outcome{Status: statuses[r.Kind], Reason: protocol.FirstLine(r.Text), Output: r.output}
	if r.Kind == protocol.Crashed {
		outcome.Exhausted = r.Memory > 0 || strings.Contains(r.Text, "out of memory") // the Go runtime's words
	}
	for _, step := range r.steps {
		outcome.Canaries += step.Canaries
	}
	return outcome
}
