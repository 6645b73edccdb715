package dockerfile_test

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestWhichFilesADockerfileTakes(t *testing.T) {
	all := []string{"data.bin", "fixtures", "lib/a.key", "repro.sh"}
	for instruction, want := range map[string][]string{
		"COPY . /app":                         all,
		"copy ./ /app":                        all,
		"COPY repro.sh /":                     {"repro.sh"},
		"COPY --chmod=755 /repro.sh data.bin": {"repro.sh"},
		`COPY ["repro.sh", "data.bin", "/"]`:  {"data.bin", "repro.sh"},
		"ADD *.bin /":                         {"data.bin"},
		"COPY lib /lib":                       {"lib/a.key"},
		"COPY lib/*.js /lib/":                 nil,
		"COPY fixtures/*.txt /":               {"fixtures"},
		"COPY --parents **/a.key /":           all,
		"COPY $FILE /":                        all,
		"COPY --from=build . /":               nil,
		"COPY <<EOF /data.bin\n.\nEOF":        nil,
		"ADD https://example.com/data.bin /":  nil,
		"ONBUILD COPY lib /":                  {"lib/a.key"},
		"RUN cat data.bin # COPY . /":         nil,
		"RUN <<EOF":                           all,

		"RUN --mount=target=/src make":                      all,
		"RUN --mount=type=bind,source=lib,target=/lib make": {"lib/a.key"},
		"RUN --mount=type=bind,from=build,target=/src make": nil,
		"RUN --mount=type=cache,target=/cache make":         nil,
	} {
		t.Run(instruction, func(t *testing.T) {
			sources := dockerfile.SourcesOf([]byte("FROM a:1\n" + instruction))
			var taken []string
			for _, name := range all {
				if sources.Take(name) {
					taken = append(taken, name)
				}
			}
			testkit.Equal(t, want, taken)
		})
	}
}
