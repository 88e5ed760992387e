package checkout

import (
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// lock keeps two runs from building in one copy. The system lets go of it when its process dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}
