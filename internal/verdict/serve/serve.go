package serve

import (
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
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
		if IsLoopback(r.Host) {
			handler(w, r)
		} else { // a site elsewhere has pointed its own name here
			http.Error(w, "this server answers only to localhost", http.StatusMisdirectedRequest)
		}
	})
	go s.server.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

// IsLoopback reports whether a host, perhaps with a port, is this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// Close stops the server.
func (s *Server) Close() { _ = s.server.Close() }
