package engine

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

var errNoCommand = errors.New("nothing ran: the image's command is only an interpreter, as a base image has; give the Dockerfile a CMD")

var (
	interpreter = regexp.MustCompile(`^((ba|da|a|z|k|mk|fi|pw|tcl)?sh|busybox|(python|pypy|perl|lua|php|ruby)[\d.]*|node|irb|jshell|R|julia)$`)
	wrapper     = regexp.MustCompile(`entrypoint|^(tini|dumb-init|env)$`)
)

// isBareInterpreter reports whether a command would only read a script from its input, which is empty.
func isBareInterpreter(command []string) bool {
	command = slices.DeleteFunc(command, func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(command) > 1 && wrapper.MatchString(path.Base(command[0])) {
		command = command[1:]
	}
	return len(command) > 0 && !slices.ContainsFunc(command, func(word string) bool {
		return strings.Contains(word, " ") || !interpreter.MatchString(path.Base(word))
	})
}

// words are a part of a container's command. Podman 4 gives an entry point as one string.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*w = strings.Fields(joined)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}
