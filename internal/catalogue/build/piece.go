package build

import (
	"bytes"
	"hash/maphash"
	"io"
	"slices"
)

// A piece is a part of recipes.json. A command that writes no index keeps only its size and its hash.
type piece struct {
	text []byte
	size int
	hash uint64
}

var seed = maphash.MakeSeed()

func (o Options) newPiece(text []byte) piece {
	if o.HashOnly {
		return piece{size: len(text), hash: maphash.Bytes(seed, text)}
	}
	return piece{size: len(text), text: bytes.Clone(text)}
}

// IsIndex reports whether a stream holds exactly the recipes.json that a build with [Options.HashOnly] has made.
func (r *Result) IsIndex(stream io.Reader) bool {
	var text []byte
	for _, p := range r.pieces {
		text = slices.Grow(text[:0], p.size)[:p.size]
		if _, err := io.ReadFull(stream, text); err != nil || maphash.Bytes(seed, text) != p.hash {
			return false
		}
	}
	_, err := io.ReadFull(stream, make([]byte, 1))
	return err == io.EOF
}
