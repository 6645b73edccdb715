package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// This file speaks the framing that Chrome's DevTools protocol and WebDriver BiDi
// share: numbered JSON commands, their answers, and events in between.
//
// No queue in it has a limit at which it waits, so a flood of events cannot hold
// back an answer, and a browser that has stopped reading blocks no caller.

// A Transport carries whole messages.
type Transport interface {
	Read() ([]byte, error)
	Write([]byte) error
	Close() error
}

// An Event is a message that answers no command.
type Event struct {
	Session string         `json:"sessionId"` // only in the DevTools protocol
	Method  string         `json:"method"`
	Params  jsontext.Value `json:"params"`
}

// lenient takes half a surrogate pair, which any text from a page may hold.
var lenient = jsontext.AllowInvalidUTF8(true)

// Handle calls f with the event's parameters, unless they do not fit.
func Handle[Params any](e Event, f func(Params)) {
	var params Params
	if json.Unmarshal(e.Params, &params, lenient) == nil {
		f(params)
	}
}

type message struct {
	Event
	ID     int64          `json:"id"`
	Result jsontext.Value `json:"result"`
	// DevTools has an object with a message here. BiDi has a code, and its message beside it.
	Error   jsontext.Value `json:"error"`
	Message string         `json:"message"`
}

// A Conn is safe for concurrent use.
type Conn struct {
	transport Transport
	ctx       context.Context
	end       context.CancelCauseFunc
	wake      chan struct{} // tells the writer that there is something to send

	mu      sync.Mutex
	lastID  int64
	outbox  [][]byte
	waiting map[int64]chan message
}

// NewConn returns a connection, which must be started and closed.
func NewConn(t Transport) *Conn {
	c := &Conn{transport: t, wake: make(chan struct{}, 1), waiting: map[int64]chan message{}}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	return c
}

// Start begins to read and write. The handler gets the events in their order. It may send, but not call.
func (c *Conn) Start(handle func(Event)) {
	go c.read(handle)
	go c.write()
}

// Context ends with the connection.
func (c *Conn) Context() context.Context { return c.ctx }

// Close fails all calls that are under way.
func (c *Conn) Close() {
	c.end(ErrEnded)
	_ = c.transport.Close() // nothing more is wanted of it
}

func (c *Conn) read(handle func(Event)) {
	defer c.Close()
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data, &m, lenient) != nil {
			continue
		}
		if m.Method != "" {
			handle(m.Event)
			continue
		}
		c.mu.Lock()
		if answer := c.waiting[m.ID]; answer != nil {
			answer <- m
			delete(c.waiting, m.ID)
		}
		c.mu.Unlock()
	}
}

func (c *Conn) write() {
	defer c.Close()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-c.wake:
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, data := range messages {
			if c.transport.Write(data) != nil {
				return
			}
		}
	}
}

// Send sends a command whose answer is of no use. Commands go out in their order.
func (c *Conn) Send(session, method string, params any) { c.enqueue(session, method, params, nil) }

// Call sends a command, and stores its result unless that is nil.
func (c *Conn) Call(ctx context.Context, session, method string, params, result any) error {
	answer := make(chan message, 1)
	id := c.enqueue(session, method, params, answer)
	select {
	case m := <-answer:
		return m.decode(result)
	case <-c.ctx.Done():
		return context.Cause(c.ctx)
	case <-ctx.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, id)
		return context.Cause(ctx)
	}
}

func (c *Conn) enqueue(session, method string, params any, answer chan message) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	data, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params"`
	}{c.lastID, session, method, params}, lenient)
	if err != nil {
		c.end(err)
	}
	c.outbox = append(c.outbox, data)
	if answer != nil {
		c.waiting[c.lastID] = answer
	}
	select {
	case c.wake <- struct{}{}:
	default: // it has been told already
	}
	return c.lastID
}

func (m message) decode(result any) error {
	if m.Error != nil {
		_ = json.Unmarshal(m.Error, &m, lenient) // BiDi's message is there already
		return errors.New(m.Message)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(m.Result, result, lenient)
}
