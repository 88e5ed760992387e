package serve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// play sends a message for each step, so that an adapter needs to know nothing of scripts.
func (c *conversation) play(steps []oracles.Step) (oracles.Outcome, error) {
	results := make([]oracles.Result, 0, len(steps)+1)
	for _, step := range slices.Insert(slices.Clone(steps), 0, oracles.Step{Op: oracles.OpStart}) {
		request := c.requestFor(step, results)
		a, err := c.ask(request)
		if err != nil {
			return oracles.Outcome{}, err
		}
		if a.status == oracles.Crashed || a.status == oracles.Hung {
			outcome := a.outcome()
			outcome.Results = results[min(1, len(results)):]
			return outcome, nil
		}
		result, err := c.resultOf(step.Op, request.verb, a)
		if err != nil {
			return oracles.Outcome{}, err
		}
		results = append(results, result)
	}
	return oracles.Outcome{Status: oracles.Loaded, Results: results[1:]}, nil
}

// requestFor is given the results so far, after that of the new game that a script begins with.
func (c *conversation) requestFor(step oracles.Step, results []oracles.Result) *message {
	if step.From > 0 && step.From < len(results) {
		step.Save, step.Text = results[step.From].Saved, results[step.From].Text
	}
	m := &message{verb: string(step.Op)}
	switch step.Op {
	case oracles.OpLook:
		if !c.hello.can(m.verb) {
			m.verb = string(oracles.OpSave)
		}
	case oracles.OpLoad, oracles.OpPrescan:
		withSave(m, step.Save)
	case oracles.OpAct:
		m.addText("which", strconv.Itoa(step.Which)).addText("amount", strconv.Itoa(step.Amount))
	case oracles.OpApplyByGUID:
		if step.Allowed == nil {
			m.add("no-list", nil)
		}
		for _, guid := range step.Allowed {
			m.addText("allowed", guid)
		}
		fallthrough
	case oracles.OpApply:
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

func (c *conversation) resultOf(op oracles.Op, verb string, a answer) (r oracles.Result, err error) {
	r = oracles.Result{
		Refused: a.status != oracles.Loaded, Recovered: a.status == oracles.Recovered,
		Reason: a.reason, Text: a.text("text"), Canaries: a.number("canaries"), Losses: a.texts("loss"),
	}
	for _, event := range a.texts("event") {
		phase, subject, _ := strings.Cut(event, " ")
		r.Events = append(r.Events, oracles.Event{Phase: oracles.Phase(phase), Subject: subject})
	}
	if a.has("meanwhile") {
		r.Meanwhile = &oracles.Result{Refused: a.text("meanwhile") != "ok", Text: a.text("meanwhile-text")}
	}
	if isCapture := op == oracles.OpCapture || op == oracles.OpCaptureByGUID; isCapture && r.Text == "" {
		r.Refused = true
	}
	if err := readValues(&r, verb, a.message); err != nil || r.Refused {
		return r, err
	}
	switch oracles.Op(verb) {
	case oracles.OpSave, oracles.OpSaveChanges, oracles.OpFinishSave:
		if r.Saved, err = a.save(verb); err == nil && op == oracles.OpLook {
			r.State, _ = c.Decode(r.Saved) // the round trip reports a save that cannot be read
		}
	case oracles.OpLook:
		r.State, err = parseJSON(verb, "state", a.text("state"))
	default:
	}
	return r, err
}

// readValues reads the fields that hold JSON, and may repeat.
func readValues(r *oracles.Result, verb string, m *message) error {
	for _, f := range m.fields {
		if f.name != "object" && f.name != "validation" && f.name != "restored" {
			continue
		}
		v, err := parseJSON(verb, f.name, string(f.data))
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

func objectOf(v schema.Value) oracles.Object {
	o := oracles.Object{
		ID: v.Get("id").Key(), Owner: v.Get("owner").Text(), GUID: v.Get("guid").Text(), Mod: v.Get("mod").Text(),
		Placed: v.Get("placed").Bool(), Unsaved: v.Get("unsaved").Bool(), State: v.Get("state"), Transient: v.Get("transient"),
		Detection: oracles.Detection(v.Get("detection").Text()),
	}
	if revision, has := v.Get("revision").Int(); has {
		o.Revision = &revision
	}
	return o
}

func validationOf(v schema.Value) oracles.Validation {
	shown := oracles.Validation{
		Description: v.Get("description").Text(), EngineVersion: v.Get("engineVersion").Text(), Cancel: v.Get("cancel").Bool(), Counts: map[string]int{},
	}
	for _, m := range v.Get("counts").Members() {
		n, _ := m.Value.Int()
		shown.Counts[m.Key] = int(n)
	}
	return shown
}
