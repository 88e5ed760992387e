package serve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// play sends a message for each step, so that an adapter needs to know nothing of scripts.
func (c *conversation) play(steps []target.Step) (target.Outcome, error) {
	results := make([]target.Result, 0, len(steps)+1)
	for _, step := range slices.Insert(slices.Clone(steps), 0, target.Step{Op: target.OpStart}) {
		request := c.requestFor(step, results)
		a, err := c.ask(request)
		if err != nil {
			return target.Outcome{}, err
		}
		if a.status == target.Crashed || a.status == target.Hung {
			outcome := a.outcome()
			outcome.Results = results[min(1, len(results)):]
			return outcome, nil
		}
		result, err := c.resultOf(step.Op, request.verb, a)
		if err != nil {
			return target.Outcome{}, err
		}
		results = append(results, result)
	}
	return target.Outcome{Status: target.Loaded, Results: results[1:]}, nil
}

// requestFor is given the results so far, after that of the new game that a script begins with.
func (c *conversation) requestFor(step target.Step, results []target.Result) *message {
	if step.From > 0 && step.From < len(results) {
		step.Save, step.Text = results[step.From].Saved, results[step.From].Text
	}
	m := &message{verb: string(step.Op)}
	switch step.Op {
	case target.OpLook:
		if !c.hello.can(m.verb) {
			m.verb = string(target.OpSave)
		}
	case target.OpLoad, target.OpPrescan:
		withSave(m, step.Save)
	case target.OpAct:
		m.addText("which", strconv.Itoa(step.Which)).addText("amount", strconv.Itoa(step.Amount))
	case target.OpApplyByGUID:
		if step.Allowed == nil {
			m.add("no-list", nil)
		}
		for _, guid := range step.Allowed {
			m.addText("allowed", guid)
		}
		fallthrough
	case target.OpApply:
		m.addText("text", step.Text)
	default:
	}
	if step.Name != "" {
		m.addText("name", step.Name)
	}
	if step.Meanwhile != nil {
		inner := c.requestFor(*step.Meanwhile, results)
		m.addText("meanwhile", inner.verb)
		for _, f := range inner.fields {
			m.add("meanwhile-"+f.name, f.data)
		}
	}
	return m
}

func (c *conversation) resultOf(op target.Op, verb string, a answer) (r target.Result, err error) {
	r = target.Result{
		Refused: a.status != target.Loaded, Recovered: a.status == target.Recovered,
		Reason: a.reason, Text: a.text("text"), Canaries: a.number("canaries"), Losses: a.texts("loss"),
	}
	for _, event := range a.texts("event") {
		phase, subject, _ := strings.Cut(event, " ")
		r.Events = append(r.Events, target.Event{Phase: target.Phase(phase), Subject: subject})
	}
	if a.has("meanwhile") {
		r.Meanwhile = &target.Result{Refused: a.text("meanwhile") != "ok", Text: a.text("meanwhile-text")}
	}
	if isCapture := op == target.OpCapture || op == target.OpCaptureByGUID; isCapture && r.Text == "" {
		r.Refused = true
	}
	if err := c.readValues(&r, verb, a.message); err != nil || r.Refused {
		return r, err
	}
	switch target.Op(verb) {
	case target.OpSave, target.OpSaveChanges, target.OpFinishSave:
		r.Saved, err = a.save(verb)
		if err == nil && op == target.OpLook {
			r.State, _ = c.Decode(r.Saved) // the round trip reports a save that cannot be read
		}
	case target.OpLook:
		r.State, err = c.parseJSON(verb, "state", a.text("state"))
	default:
	}
	return r, err
}

// readValues reads the fields that hold JSON, and may repeat.
func (c *conversation) readValues(r *target.Result, verb string, m *message) error {
	for _, f := range m.fields {
		if f.name != "object" && f.name != "validation" && f.name != "restored" {
			continue
		}
		v, err := c.parseJSON(verb, f.name, string(f.data))
		switch {
		case err != nil:
			return err
		case f.name == "restored":
			r.Restored = append(r.Restored, v)
		case f.name == "validation":
			r.Validations = append(r.Validations, validationOf(v))
		case v.Get("id").Key() == "":
			return fmt.Errorf("an object in the adapter's reply to %s has no id: %s", verb, v.Brief())
		default:
			r.Objects = append(r.Objects, objectOf(v))
		}
	}
	return nil
}

func objectOf(v schema.Value) target.Object {
	o := target.Object{
		ID: v.Get("id").Key(), Owner: v.Get("owner").Text(), GUID: v.Get("guid").Text(), Mod: v.Get("mod").Text(),
		Placed: v.Get("placed").Bool(), Unsaved: v.Get("unsaved").Bool(), State: v.Get("state"), Transient: v.Get("transient"),
		Detection: target.Detection(v.Get("detection").Text()),
	}
	if revision, has := v.Get("revision").Int(); has {
		o.Revision = &revision
	}
	return o
}

func validationOf(v schema.Value) target.Validation {
	shown := target.Validation{
		Description: v.Get("description").Text(), EngineVersion: v.Get("engineVersion").Text(), Cancel: v.Get("cancel").Bool(), Counts: map[string]int{},
	}
	for _, m := range v.Get("counts").Members() {
		n, _ := m.Value.Int()
		shown.Counts[m.Key] = int(n)
	}
	return shown
}
