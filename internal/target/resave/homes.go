package resave

import (
	"sync"

	"github.com/compatcheck/compatcheck/internal/target/home"
)

// homes keeps home folders between requests, as resetting one takes far less than making one.
type homes struct {
	mutex sync.Mutex
	idle  []*home.Home
}

func (s *homes) take(useReal bool) (*home.Home, error) {
	if h := s.pop(); h != nil {
		return h, nil
	}
	return home.New(useReal)
}

func (s *homes) pop() *home.Home {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.idle) == 0 {
		return nil
	}
	h := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return h
}

func (s *homes) giveBack(h *home.Home) {
	if h == nil || h.Reset() != nil {
		h.Discard()
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, h)
}

func (s *homes) discard() {
	for h := s.pop(); h != nil; h = s.pop() {
		h.Discard()
	}
}
