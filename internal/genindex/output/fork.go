package output

import (
	"regexp"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// CommittedRepo guesses the repository that stale files were generated for,
// from their first URL that names one.
func CommittedRepo(stale []File) string {
	pattern := regexp.MustCompile(`"page_url": "https://([\w-]+)\.github\.io/([\w.-]+)/repro/|"source_url": "https://github\.com/([\w-]+)/([\w.-]+)/tree/main/`)
	for _, c := range stale {
		if m := pattern.FindSubmatch(c.old[:min(len(c.old), 64<<10)]); m != nil {
			// Only one of the two alternatives has matched.
			if repo := string(m[1]) + string(m[3]) + "/" + string(m[2]) + string(m[4]); address.IsRepo(repo) {
				return repo
			}
		}
	}
	return address.DefaultRepo
}
