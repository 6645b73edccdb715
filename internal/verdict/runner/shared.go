package runner

import "context"

// A shared value is made by the first run that needs it, while the others wait.
type shared[T comparable] struct {
	turn  chan struct{} // a lock that a context can stop waiting for
	value T
}

func newShared[T comparable]() *shared[T] { return &shared[T]{turn: make(chan struct{}, 1)} }

// get returns the value, and has open make one if there is none. A failure is not
// remembered, so the next run, or the next try of this one, starts afresh.
func (s *shared[T]) get(ctx context.Context, open func(context.Context) (T, error)) (T, error) {
	var none T
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	if s.value != none {
		return s.value, nil
	}
	value, err := open(ctx)
	if err == nil {
		s.value = value
	}
	return value, err
}

// drop forgets a value that has turned out to be of no use, unless another has taken its place.
func (s *shared[T]) drop(value T) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.value == value {
		var none T
		s.value = none
	}
}
