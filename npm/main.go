// Npm builds the npm packages of a release: one with the two launchers, and one
// with the two binaries for each platform. Run it inside the repository:
//
//	go run ./npm -version 1.2.3 -out DIR [-host]
//
// With -notices FILE, it only writes the licence notices, for the release archives.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"strings"
)

var semver = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the `VERSION` of the packages, such as 1.2.3")
	out := flag.String("out", "", "the `DIR` for the tarballs")
	hostOnly := flag.Bool("host", false, "build only this machine's platform package")
	noticesFile := flag.String("notices", "", "only write the licence notices to `FILE`")
	flag.Parse()

	var err error
	v := strings.TrimPrefix(*version, "v")
	switch {
	case *noticesFile != "":
		err = writeNotices(*noticesFile)
	case !semver.MatchString(v) || *out == "" || flag.NArg() > 0:
		log.Print("npm: give -version, such as 1.2.3 or 1.2.3-rc.1, and -out")
		os.Exit(2)
	case *hostOnly:
		err = release(v, *out, []platform{{runtime.GOOS, runtime.GOARCH}})
	default:
		err = release(v, *out, platforms)
	}
	if err != nil {
		log.Fatal("npm: ", err)
	}
}

// release writes the packages of the given platforms, and then the main one.
func release(version, dir string, chosen []platform) error {
	for _, p := range chosen {
		pkg, err := p.build(version)
		if err == nil {
			err = pkg.write(dir)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name(), err)
		}
	}
	return mainPackage(version).write(dir)
}
