package dockerfile_test

import (
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestUnpinnedBases(t *testing.T) {
	const python = "\nfrom os import path\n"
	for text, want := range map[string]string{
		"FROM a:1\nRUN cat <<EOF>/x.py" + python + "EOF":   "",
		"FROM a:1\nRUN cat << EOF" + python + "EOF":        "",
		"FROM a:1\nRUN cat <<\\EOF" + python + "EOF":       "",
		"FROM a:1\nRUN cat <<'PY'; echo" + python + "PY":   "",
		"FROM a\nRUN cat <<EOF>/x.py" + python + "EOF":     "a",
		"FROM a:1\nRUN echo \"a <<EOF\"\nFROM alpine":      "alpine",
		"ARG I=node:22-slim\nFROM ${I%-slim}":              "",
		"ARG I=node:22-slim\nFROM ${I%:*}":                 "node",
		"ARG I=node:22-slim\nFROM ${I:?build-arg}":         "",
		"ARG I\nFROM ${I:?build-arg}\nFROM ${I%-slim}":     "",
		"ARG S=1\nFROM node${S:+:22}":                      "",
		"ARG S\nFROM node${S:+:22}\nFROM a:${S:-latest}":   "node a:latest",
		"ARG D\nFROM ${D:?}:latest\nFROM $D/a\nFROM a:$D":  "${D:?}:latest $D/a",
		"FROM a:1\nARG L=latest\nFROM a:$L\nFROM ${broken": "",
		"": "",
	} {
		var unpinned []string
		for _, base := range dockerfile.Parse([]byte(text)).Bases {
			if !base.Pinned {
				unpinned = append(unpinned, base.Image)
			}
		}
		testkit.Equal(t, text+"\n"+want, text+"\n"+strings.Join(unpinned, " "))
	}
}

func TestCommandlessStage(t *testing.T) {
	for text, want := range map[string]int{
		"FROM a:1": 1, "FROM a:1\ncmd x": 0, "FROM a:1\nENTRYPOINT [\"x\"]": 0, "FROM a:1\nCMD x\nFROM b:1": 3,
		"FROM a:1 AS Base\nCMD x\nFROM base": 0, "FROM a:1\nRUN <<EOF\nCMD x\nEOF": 1, "FROM a:1\nRUN <<EOF": 0,
	} {
		if got := dockerfile.Parse([]byte(text)).CommandlessLine; got != want {
			t.Errorf("%q: line %d, want %d", text, got, want)
		}
	}
}

func TestSpellOutShell(t *testing.T) {
	const start = "FROM a AS b\nSHELL [\"bash\", \"-c\"]\n"
	for text, want := range map[string]string{
		start + "CMD x \\\n| \"$y\"\nENV a=b": start + `CMD ["bash","-c","x | \"$y\""]` + "\n\nENV a=b",
		start + "FROM b\nentrypoint x":        start + "FROM b\n" + `ENTRYPOINT ["bash","-c","x"]` + "\n",
		start + "FROM c\nCMD x":               "",
		start + `CMD ["x"]`:                   "",
		"FROM a\nCMD x\nSHELL [\"bash\"]":     "",
	} {
		testkit.Equal(t, want, string(dockerfile.Changes{SpellOutShell: true}.Apply([]byte(text))))
	}
}

func TestLabelStartsEachStage(t *testing.T) {
	got := dockerfile.Changes{Label: "a=b"}.Apply([]byte("FROM a \\\r\n  AS b\r\nRUN <<E\r\nFROM c\r\nE\r\nFROM b"))
	testkit.Equal(t, "FROM a \\\n  AS b\nLABEL a=b\nRUN <<E\nFROM c\nE\nFROM b\nLABEL a=b\n", string(got))
}
