package gotarget

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
)

// convertFiles converts the only file of a save, or those of a folder that have no format of their own.
func (s *server) convertFiles(save formats.Save, name string, convert func([]byte) ([]byte, error)) (_ formats.Save, err error) {
	save = slices.Clone(save)
	for i, file := range save.Files() {
		if f := fieldOfFile(s.model.Schema.Root, file.Name); file.Name != "" && (f == nil || f.Format != "" || holdsBytes(f)) {
			continue
		}
		if save[i].Data, err = named(name, convert, file.Data); err != nil {
			return nil, err
		}
	}
	return save, nil
}

func named(name string, convert func([]byte) ([]byte, error), data []byte) ([]byte, error) {
	converted, err := convert(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return converted, nil
}

func (s *server) convert(request *message) (*message, error) {
	convert := s.game.Encode
	if request.kind == askDecode {
		convert = s.game.Decode
	}
	if convert == nil {
		return nil, errors.New("this version was frozen with it, and the game no longer gives it")
	}
	data, err := convert(request.data)
	return &message{kind: done, data: data}, err
}

func (t *Target) converter(v *view, kind messageKind, name string) func([]byte) ([]byte, error) {
	ask := func(data []byte) ([]byte, error) {
		reply, err := t.query(context.Background(), &message{kind: kind, rules: v.rules, data: data})
		if err != nil {
			return nil, err
		}
		return reply.data, nil
	}
	return func(data []byte) ([]byte, error) { return named(name, ask, data) }
}

// leaveJSON ends the part of the study that sees a game through its Decode and
// Encode, and proves that the two lose nothing of the game's own bytes.
func (t *Target) leaveJSON(ctx context.Context, v *view) error {
	t.inJSON = false
	if v.frame.format == opaqueName {
		return nil
	}
	v.frame.converted = "true"
	for _, file := range v.usualFiles {
		file.Wire += " " + (&frame{converted: v.frame.converted}).wire()
	}
	v.layouts.Clear()
	trials, err := t.trials(ctx, v)
	if err == nil {
		err = t.proveTwice(ctx, v, trials)
	}
	if why := misfit(""); errors.As(err, &why) {
		t.withoutFormat(v, "through Game.Encode, "+why)
		return nil
	}
	return err
}
