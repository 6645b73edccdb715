package runner

import "context"

// A shared value is made by the first run that needs it, while the others wait.
type shared[T comparable] struct {
	turn  chan struct{} // a lock that a context can stop waiting for
	value T
	err   error
}

func newShared[T comparable]() shared[T] { return shared[T]{turn: make(chan struct{}, 1)} }

// get returns the value. If there is none, or usable rejects it, open makes one.
// A failure holds for all later runs, unless it came from this one's context.
func (s *shared[T]) get(ctx context.Context, usable func(T) bool, open func() (T, error)) (T, error) {
	var none T
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	if s.err != nil || s.value != none && usable(s.value) {
		return s.value, s.err
	}
	var err error
	s.value, err = open()
	if ctx.Err() == nil {
		s.err = err
	}
	return s.value, err
}
