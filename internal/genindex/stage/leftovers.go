package stage

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// This file removes what an earlier run has written, and this one would not.

// readClaims reads what earlier runs say that they have written. A run removes its journal only after
// it has written the record, so in this order nothing is missed.
func (j *job) readClaims() error {
	most := recordLimit(j.Dirs)
	unfinished, journals, err := readJournals(j.top, most)
	if err != nil {
		return err
	}
	j.journals = journals
	record, err := readRecord(j.top, most)
	j.claims = make(map[string][]string, len(record.Files))
	for name, sum := range record.Files {
		j.claims[name] = []string{sum}
	}
	for _, c := range unfinished {
		j.claims[c.Name] = append(j.claims[c.Name], c.Sum)
	}
	return err
}

// owns reports whether the site has a file at name that is still as staging wrote it.
func (j *job) owns(name string) bool {
	if j.claims[name] == nil {
		return false
	}
	sum := j.sumInSite(name)
	return sum != "" && slices.Contains(j.claims[name], sum)
}

// dirsAbove returns those directories of a path that the site has, from the top down, and whether that is all of
// them. Anyone may have edited the record, so it follows no link, and only a path at which staging ever writes.
func (j *job) dirsAbove(name string) (dirs []string, isWhole bool) {
	if !layout.IsStaged(name) || disk.RelSlash(j.top, filepath.Join(j.top, name)) != name {
		return nil, false
	}
	for end := range len(name) {
		if name[end] != '/' {
			continue
		}
		if info, err := os.Lstat(filepath.Join(j.top, name[:end])); err != nil || !info.IsDir() {
			return dirs, false
		}
		dirs = append(dirs, name[:end])
	}
	return dirs, true
}

// sumInSite returns "" unless name is a regular file that staging may have written.
func (j *job) sumInSite(name string) string {
	info, err := os.Lstat(filepath.Join(j.top, name))
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if _, isWhole := j.dirsAbove(name); !isWhole {
		return ""
	}
	sum, _ := site.File{Source: name}.Sum(tree.Disk(j.top)) // what cannot be read is not ours
	return sum
}

// findLeftovers notes the claims that the plan no longer has, and those of their files that are still ours.
func (j *job) findLeftovers() {
	j.unplanned = maps.Clone(j.claims)
	for _, dir := range j.dirs {
		for _, f := range dir.Files {
			delete(j.unplanned, dir.Path+f.Name)
		}
	}
	j.leftovers = map[string]bool{}
	for name := range j.unplanned {
		isCommittedIndex := filepath.Dir(filepath.Join(j.top, name)) == j.OutDir()
		if j.owns(name) && !isCommittedIndex {
			j.leftovers[name] = true
		}
	}
}

// removeLeftovers does not mind that another run may be doing the same.
func (j *job) removeLeftovers() error {
	for name := range j.leftovers {
		if !j.owns(name) {
			continue
		}
		if err := os.Remove(filepath.Join(j.top, name)); err != nil && j.owns(name) {
			return err
		}
	}
	j.removeEmptyDirs()
	return nil
}

// removeEmptyDirs clears the directories of the unplanned claims. A run that was stopped may have left one empty, or
// with half a file in it. Those that the plan needs stay, since another run may be writing there.
func (j *job) removeEmptyDirs() {
	if len(j.unplanned) == 0 {
		return
	}
	isNeeded := map[string]bool{".": true}
	for _, dir := range j.dirs {
		for _, f := range dir.Files {
			for above := path.Dir(dir.Path + f.Name); !isNeeded[above]; above = path.Dir(above) {
				isNeeded[above] = true
			}
		}
	}
	toClear := map[string]bool{}
	for name := range j.unplanned {
		if toClear[path.Dir(name)] {
			continue
		}
		dirs, _ := j.dirsAbove(name)
		for _, dir := range dirs {
			toClear[dir] = true
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(toClear))) { // each before the one that it is in
		disk.Sweep(filepath.Join(j.top, dir))
		if !isNeeded[dir] {
			_ = syscall.Rmdir(filepath.Join(j.top, dir)) // it fails unless that is an empty directory
		}
	}
}
