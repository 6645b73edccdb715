package webpage_test

import (
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/webpage"
)

func TestHeadHasMeta(t *testing.T) {
	for page, want := range map[string]bool{
		"@": true, "<!doctype html><html><head><title>a <p></title><style></style><script>1<2</script>\n@": true,
		"<head></head>\n@": true, "<template><p>x</template>@": true, "<noscript><img></noscript>@": true,
		"<template>@</template>": false, "<title>@</title>": false,
		"x@": false, "<body>@": false, "</body>@": false, "<!-- @ -->": false,
		strings.Repeat("<b>", 200) + strings.Repeat("<p>x", 40_000) + "@": false,
	} {
		if webpage.HeadHasMeta([]byte(strings.Replace(page, "@", `<meta name="n" content="c">`, 1)), "n", "c") != want {
			t.Errorf("%.100q: want %v", page, want)
		}
	}
}
