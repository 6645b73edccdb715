// Package serve serves on loopback what a tree would publish, without copying it.
package serve

import (
	"bytes"
	"io"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
)

// types are those that a browser insists on. The system's table may lack them, or have them wrong.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".wasm": "application/wasm",
}

// A Server must be closed.
type Server struct {
	fsys   fs.FS
	files  map[string]publish.File // by path on the site
	host   string
	server http.Server
}

// Start serves the directories of a site, whose files are in fsys.
func Start(fsys fs.FS, dirs []publish.Dir) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{fsys: fsys, files: map[string]publish.File{}, host: listener.Addr().String()}
	for _, dir := range dirs {
		for _, f := range dir.Files {
			s.files["/"+dir.Path+"/"+f.Name] = f
		}
	}
	s.server.Handler = s
	go s.server.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

// URL returns that of a directory of the site.
func (s *Server) URL(dir string) string { return "http://" + s.host + "/" + dir + "/" }

// Close stops the server.
func (s *Server) Close() { _ = s.server.Close() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += layout.Page
	}
	f, found := s.files[name]
	_, isDir := s.files[name+"/"+layout.Page]
	switch {
	case r.Host != s.host: // a site elsewhere has pointed its own name here
		http.Error(w, "wrong host", http.StatusMisdirectedRequest)
	case isDir:
		http.Redirect(w, r, r.URL.EscapedPath()+"/", http.StatusMovedPermanently)
	case !found:
		http.NotFound(w, r)
	default:
		s.send(w, r, f)
	}
}

func (s *Server) send(w http.ResponseWriter, r *http.Request, f publish.File) {
	var content io.ReadSeeker = bytes.NewReader(f.Content)
	if f.Source != "" {
		file, err := s.fsys.Open(f.Source)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
		content = file.(io.ReadSeeker)
	}
	if t := types[path.Ext(f.Name)]; t != "" {
		w.Header().Set("Content-Type", t)
	}
	http.ServeContent(w, r, f.Name, time.Time{}, content)
}
