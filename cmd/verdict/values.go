package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

// These are the flags' own types.

// exitCodes is a list of them. Given twice, it adds up.
type exitCodes struct {
	codes *engine.ExitCodes
	given bool
}

func (c *exitCodes) String() string { return c.codes.String() }
func (c *exitCodes) Type() string   { return "codes" }

func (c *exitCodes) Set(s string) error {
	if !c.given {
		*c.codes = nil
		c.given = true
	}
	for word := range strings.SplitSeq(s, ",") {
		code, err := strconv.ParseUint(strings.TrimSpace(word), 10, 8)
		if err != nil || code == 0 {
			return errors.New("give numbers from 1 to 255, with commas between them")
		}
		*c.codes = append(*c.codes, int64(code))
	}
	return nil
}

// once is a string that may not be given twice, where the last would hide the first.
type once struct{ value *string }

func (o once) String() string { return *o.value }
func (o once) Type() string   { return "string" }

func (o once) Set(s string) error {
	if *o.value != "" {
		return errors.New(`it is given twice; for several recipes, use "verdict run"`)
	}
	*o.value = s
	return nil
}

// shard is I/N.
type shard struct{ *choose.Shard }

func (s shard) Type() string { return "shard" }

func (s shard) String() string {
	if s.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Number, s.Of)
}

func (s shard) Set(text string) error {
	number, of, _ := strings.Cut(text, "/")
	s.Number, _ = strconv.Atoi(number)
	s.Of, _ = strconv.Atoi(of)
	if s.Number < 1 || s.Number > s.Of {
		return errors.New("give I/N with I from 1 to N, such as 2/4")
	}
	return nil
}
