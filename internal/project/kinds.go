package project

import (
	"context"
	"errors"

	"github.com/compatcheck/compatcheck/internal/project/config"
)

// Kinds is a project for each kind of save that a command works on.
type Kinds []*Project

// OpenKinds opens the named kinds of save, or all.
func OpenKinds(ctx context.Context, cfg *config.Config, names []string) (Kinds, error) {
	chosen, err := cfg.Choose(names)
	if err != nil {
		return nil, err
	}
	var kinds Kinds
	for _, kind := range chosen {
		p, err := Open(ctx, kind)
		if err != nil {
			return nil, errors.Join(kind.InKind(err), kinds.Close())
		}
		p.WithAllKinds = len(chosen) == len(cfg.Kinds())
		kinds = append(kinds, p)
	}
	return kinds, nil
}

// Close ends every target's processes.
func (k Kinds) Close() (err error) {
	for _, p := range k {
		err = errors.Join(err, p.Close())
	}
	return err
}
