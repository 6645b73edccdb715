// Package address checks the names that URLs are built from, and URLs themselves.
package address

import (
	"net/url"
	"strings"
)

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// The public catalogue.
const (
	DefaultOwner = "aletheia-works"
	DefaultName  = "vivarium"
	DefaultRepo  = DefaultOwner + "/" + DefaultName
)

// IsRepo reports whether s is a GitHub repository as owner/name.
func IsRepo(s string) bool {
	owner, name, _ := strings.Cut(s, "/")
	return madeOf(owner, alphanumeric+"-_") && madeOf(name, alphanumeric+"-_.") && name != "." && name != ".."
}

// IsCommit reports whether s is a full commit hash.
func IsCommit(s string) bool { return len(s) == 40 && madeOf(s, "0123456789abcdef") }

// IsImage reports whether s could be the reference of an image, and so cannot be an option or a command.
func IsImage(s string) bool { return madeOf(s, alphanumeric+"_.:/@-") && madeOf(s[:1], alphanumeric) }

// IsHost reports whether s is a host name, perhaps with a port.
func IsHost(s string) bool {
	host, port, hasPort := strings.Cut(s, ":")
	for label := range strings.SplitSeq(host, ".") {
		if !madeOf(label, alphanumeric+"-") {
			return false
		}
	}
	return !hasPort || madeOf(port, "0123456789")
}

// IsURI reports whether s is a URI with a scheme. Unlike [url.Parse] alone, it
// rejects what RFC 3986 wants escaped, such as a space, as other validators do.
func IsURI(s string) bool {
	u, err := url.Parse(s)
	if err != nil || !u.IsAbs() || !madeOf(s, alphanumeric+"-._~:/?#[]@!$&'()*+,;=%") {
		return false
	}
	_, err = url.PathUnescape(s) // Parse does not look at escapes in a query
	brackets := func(s string) int { return strings.Count(s, "[") + strings.Count(s, "]") }
	return err == nil && strings.Count(s, "#") <= 1 && brackets(s) == brackets(u.Host)
}

// IsWeb reports whether s is an http or https URL with a host.
func IsWeb(s string) bool {
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// BaseForm tells users what [IsBase] accepts.
const BaseForm = "an http or https URL with no query, fragment or unescaped space"

// IsBase reports whether s is a web URL to which a path can be appended.
func IsBase(s string) bool { return IsURI(s) && IsWeb(s) && !strings.ContainsAny(s, "?#") }

func madeOf(s, set string) bool { return s != "" && strings.Trim(s, set) == "" }
