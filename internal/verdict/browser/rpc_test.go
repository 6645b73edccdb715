package browser

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// An echo is a transport whose browser answers each command with the messages in its parameters.
type echo chan []byte

func (e echo) Read() ([]byte, error) {
	data := <-e
	if data == nil {
		return nil, io.EOF
	}
	return data, nil
}

func (e echo) Write(data []byte) error {
	var command struct {
		ID     int      `json:"id"`
		Params []string `json:"params"`
	}
	err := json.Unmarshal(data, &command)
	for _, message := range command.Params {
		e <- []byte(strings.ReplaceAll(message, "ID", strconv.Itoa(command.ID)))
	}
	return err
}

func (e echo) Close() error {
	e <- nil
	return nil
}

func TestConn(t *testing.T) {
	c := NewConn(make(echo, 10))
	var heard []int
	c.Start(func(e Event) { Handle(e, func(n int) { heard = append(heard, n) }) })
	call := func(ctx context.Context, messages ...string) (result string, err error) {
		err = c.Call(ctx, "", "echo", messages, &result)
		return result, err
	}

	c.Send("", "echo", []string{`{"method": "a", "params": 1}`, `{"method": "a", "params": "no number"}`, "no JSON"})
	result, err := call(t.Context(), `{"method": "a", "params": 2}`, `{"id": ID, "result": "done"}`)
	testkit.Must(t, err)
	testkit.Equal(t, "done", result)
	testkit.Equal(t, []int{1, 2}, heard)

	_, err = call(t.Context(), `{"id": ID, "error": {"message": "of DevTools"}}`)
	testkit.Fails(t, err, "of DevTools")
	_, err = call(t.Context(), `{"id": ID, "error": "a code", "message": "of BiDi"}`)
	testkit.Fails(t, err, "of BiDi")

	ended, end := context.WithCancelCause(t.Context())
	end(errors.New("interrupted"))
	_, err = call(ended)
	testkit.Fails(t, err, "interrupted")

	c.Close()
	_, err = call(t.Context())
	testkit.Fails(t, err, ErrEnded.Error())
}
