package engine

import (
	"encoding/base64"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// This file hides the passwords of proxies, whose variables both engines pass on to builds and containers.

const mask = "***"

// A password that is shorter may well be an ordinary word of the output, and is masked only within a URL.
const shortestBarePassword = 6

// proxySetting matches up to the end of a password in a variable, which Docker may have taken from its own settings.
var proxySetting = regexp.MustCompile(`(?i)(_proxy\W{1,4}\w+://[^\s:/@]*:)[^\s/]+@`)

func maskProxyPasswords(text string) string {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		end := strings.LastIndexByte(value, '@')
		if !strings.HasSuffix(strings.ToLower(name), "_proxy") || end < 0 {
			continue
		}
		credentials := value[:end]
		if _, afterScheme, hasScheme := strings.Cut(credentials, "://"); hasScheme {
			credentials = afterScheme
		}
		user, password, _ := strings.Cut(credentials, ":")
		decoded, _ := url.PathUnescape(password) // one that is not escaped has only its one form
		basic := base64.StdEncoding.EncodeToString([]byte(user + ":" + decoded))
		for _, form := range []string{password, decoded, basic} {
			if len(form) >= shortestBarePassword {
				text = strings.ReplaceAll(text, form, mask)
			} else if form != "" {
				text = strings.ReplaceAll(text, ":"+form+"@", ":"+mask+"@")
			}
		}
	}
	return proxySetting.ReplaceAllString(text, "${1}"+mask+"@")
}
