package document

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// This file words values for messages.

// Describe returns v as a message shows it: a scalar itself, else its kind.
func (v *Value) Describe() string {
	switch v.Kind {
	case String:
		return finding.Quote(v.Text)
	case Number, Bool:
		return v.Text
	default:
		return v.Kind.String()
	}
}

// Spell returns v as JSON on one line, cut short if it would drown a message.
func (v *Value) Spell() string {
	if v.Kind != Array && v.Kind != Object {
		return v.Describe()
	}
	text := jsontext.Value(v.Append(nil, OneLine))
	_ = text.Format(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // it is valid
	if short := fmt.Sprintf("%.200s", text); len(short) < len(text) {
		return short + "…"
	}
	return string(text)
}

// DescribeType returns v as a message about a wrong type shows it.
func (v *Value) DescribeType() string {
	if v.Kind == String {
		return String.String()
	}
	return v.Describe()
}

// String returns the kind as a message names it: "an array".
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "an array", "an object", "a date or time"}[k]
}
