package serve

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Server listens on loopback, and must be closed.
type Server struct {
	origin string
	server http.Server
}

// listen starts a server on a port, or for 0 on any.
func listen(port int, handler http.HandlerFunc) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	s := &Server{origin: "http://" + listener.Addr().String()}
	s.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isLoopback(r.Host) {
			handler(w, r)
		} else { // a site elsewhere has pointed its own name here
			http.Error(w, "this server answers only to localhost", http.StatusMisdirectedRequest)
		}
	})
	go s.server.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// Close stops the server.
func (s *Server) Close() { _ = s.server.Close() }

// A Visit serves a site to one page, on a port of its own, and notes what that asks for.
type Visit struct {
	*Server
	Top  string // the site's URL
	site Site

	mu       sync.Mutex
	warnings []string
	missing  []Miss
}

// A Miss is a request for a recipe's file that the site does not have.
type Miss struct {
	URL string
	At  time.Time
}

// maxNoted bounds what a visit notes of each sort.
const maxNoted = 200

// StartVisit starts to serve the site.
func (s Site) StartVisit() (*Visit, error) {
	v := &Visit{site: s}
	var err error
	v.Server, err = listen(0, func(w http.ResponseWriter, r *http.Request) {
		at := time.Now()
		v.note(s.serve(w, r), Miss{"http://" + r.Host + r.URL.EscapedPath(), at})
	})
	if err != nil {
		return nil, err
	}
	v.Top = v.origin + s.Plan.URLs.Top().EscapedPath()
	return v, nil
}

func (v *Visit) note(a answer, request Miss) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if a.warning != "" && len(v.warnings) < maxNoted && !slices.Contains(v.warnings, a.warning) {
		v.warnings = append(v.warnings, a.warning)
	}
	if a.isMissing && len(v.missing) < maxNoted {
		v.missing = append(v.missing, request)
	}
}

// URL returns that of a directory of the site.
func (v *Visit) URL(dir string) string { return v.Top + (&url.URL{Path: dir}).EscapedPath() }

// Warnings returns what the author should know of the files that the page has asked for.
func (v *Visit) Warnings() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.warnings)
}

// Missing returns what the page has asked for in vain.
func (v *Visit) Missing() []Miss {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.missing)
}
