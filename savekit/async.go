package savekit

import "sync"

// A Task is a save or a load in the background. The world is busy until Wait is called.
type Task struct {
	done   chan struct{}
	finish func() error
}

// Done is closed once Wait would not block.
func (t *Task) Done() <-chan struct{} { return t.done }

// Wait finishes the task, and must be called on the game's goroutine.
func (t *Task) Wait() error { return t.finish() }

// SaveAsync takes a snapshot now, and gives its bytes to write, such as a [Slot]'s, on another goroutine.
func (w *World) SaveAsync(scope Scope, write func([]byte) error) (*Task, error) {
	snapshot, err := w.Snapshot(scope)
	if err != nil {
		return nil, err
	}
	return w.start(func() error {
		data, err := snapshot.Bytes()
		if err != nil {
			return err
		}
		return write(data)
	}, func() error { return nil })
}

// LoadAsync reads and parses a save on another goroutine. The game goes on until Wait replaces it.
func (w *World) LoadAsync(read func() ([]byte, error)) (*Task, error) {
	var f *file
	return w.start(func() error {
		data, err := read()
		if err == nil {
			f, err = w.parseFile(data)
		}
		return err
	}, func() error { return w.load(f) })
}

func (w *World) start(background, then func() error) (*Task, error) {
	if !w.begin() {
		return nil, ErrBusy
	}
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = background()
	}()
	return &Task{done: done, finish: sync.OnceValue(func() error {
		<-done
		w.end()
		if err != nil {
			return err
		}
		return then()
	})}, nil
}
