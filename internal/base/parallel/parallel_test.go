package parallel_test

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
)

func TestWorkThatDoesNotEndIsLeftWhenCancelled(t *testing.T) {
	assert.Equal(t, io.EOF, parallel.UntilCancelled(t.Context(), func() error { return io.EOF }))

	ctx, cancel := context.WithCancel(t.Context())
	err := parallel.UntilCancelled(ctx, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	assert.ErrorIs(t, err, context.Canceled)
}
