package chromium

import (
	"bufio"
	"bytes"
	"errors"
	"os"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// A pipe carries DevTools messages, each ended by a NUL. Unlike a port, no other user can reach it.
type pipe struct {
	in, out *os.File
	reader  *bufio.Reader
}

// startWithPipe starts the browser, and returns the way to it.
func startWithPipe(p *browser.Process) (*pipe, error) {
	theirIn, out, outErr := os.Pipe()
	in, theirOut, inErr := os.Pipe()
	defer theirIn.Close()
	defer theirOut.Close()
	ours := &pipe{in: in, out: out, reader: bufio.NewReaderSize(in, 64<<10)}
	err := errors.Join(outErr, inErr)
	if err == nil {
		passPipes(p.Cmd, theirIn, theirOut)
		err = p.Start()
	}
	if err != nil {
		ours.Close()
	}
	return ours, err
}

func (p *pipe) Read() ([]byte, error) {
	data, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(data, []byte{0}), err
}

func (p *pipe) Write(data []byte) error {
	_, err := p.out.Write(append(data, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
