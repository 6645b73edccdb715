package chromium

import (
	"net/http"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/vivarium-tools/genindex/internal/verdict/browser/rpc"
)

const (
	// maxFileSize keeps a file, as base64, below the 100 MB that Chromium takes in one message.
	maxFileSize  = 64 << 20
	maxCacheSize = 512 << 20
	// maxWait is how long a page waits for another's download of a file, before it asks for its own.
	maxWait = 5 * time.Second
)

// A cache lets the pages of a run download a runtime once, though each has a context,
// and so an HTTP cache, of its own. It keeps only whole files that are the same for every page.
// The browser still does each download, so its proxy and its certificates apply.
type cache struct {
	conn *rpc.Conn

	mu       sync.Mutex
	size     int
	files    map[string]*file            // by URL
	arriving map[network.RequestID]*file // until the browser says whether all of it has come
	queues   map[string]*queue           // by the URL that a page is downloading
}

type file struct {
	url     string
	origin  string // of the page that has downloaded it
	headers []*fetch.HeaderEntry
	body    []byte
}

// A queue holds the requests that wait for another's download.
type queue struct {
	timer   *time.Timer
	waiting []fetch.RequestID
}

func newCache(conn *rpc.Conn) *cache {
	return &cache{conn: conn, files: map[string]*file{}, arriving: map[network.RequestID]*file{}, queues: map[string]*queue{}}
}

// start asks the browser to pause the requests for scripts and data, of all its pages and workers.
func (c *cache) start() {
	send(c.conn, "", fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeScript}, {ResourceType: network.ResourceTypeFetch}, {ResourceType: network.ResourceTypeXHR},
	}})
}

// paused is told of each request before it goes out, and of a plain one again when its answer begins.
func (c *cache) paused(e fetch.EventRequestPaused) {
	c.mu.Lock()
	defer c.mu.Unlock()
	url := e.Request.URL
	isAnswer := e.ResponseStatusCode != 0 || e.ResponseErrorReason != ""
	switch {
	case isAnswer && isSharedAnswer(e):
		go c.read(e)
	case isAnswer:
		c.resume(e.RequestID)
		c.release(url)
	case !isPlainRequest(e.Request):
		c.resume(e.RequestID)
	case c.files[url] != nil && c.files[url].origin == originOf(e.Request):
		c.resume(e.RequestID) // that page's own HTTP cache has it, unless the page wants it afresh
	case c.files[url] != nil:
		c.answer(e.RequestID, url)
	case c.queues[url] != nil:
		c.queues[url].waiting = append(c.queues[url].waiting, e.RequestID)
	default:
		c.queues[url] = &queue{timer: time.AfterFunc(maxWait, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.release(url)
		})}
		c.answer(e.RequestID, url)
	}
}

func (c *cache) resume(id fetch.RequestID) {
	send(c.conn, "", fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
}

// answer gives a request the file, or else lets it download that.
func (c *cache) answer(id fetch.RequestID, url string) {
	if f := c.files[url]; f != nil {
		send(c.conn, "", fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: id, ResponseCode: http.StatusOK, ResponseHeaders: f.headers, Body: f.body})
	} else {
		send(c.conn, "", fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id, InterceptResponse: new(true)})
	}
}

// release ends the wait of the requests for a URL.
func (c *cache) release(url string) {
	q := c.queues[url]
	if q == nil {
		return
	}
	delete(c.queues, url)
	q.timer.Stop()
	for _, id := range q.waiting {
		c.answer(id, url)
	}
}

// read takes a copy of an answer on its way to the page. The browser gives no error for one that was cut short.
func (c *cache) read(e fetch.EventRequestPaused) {
	result, err := call(c.conn.Context(), c.conn, "", fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID})
	c.mu.Lock()
	defer c.mu.Unlock()
	size := len(result.Body)
	if err == nil && size <= maxFileSize && c.size+size <= maxCacheSize {
		c.size += size
		c.arriving[e.NetworkID] = &file{url: e.Request.URL, origin: originOf(e.Request), headers: withoutTransport(e.ResponseHeaders), body: result.Body}
	} else {
		c.release(e.Request.URL)
	}
	c.resume(e.RequestID)
}

// ended keeps the file that a request has brought, if that has succeeded.
func (c *cache) ended(id network.RequestID, succeeded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.arriving[id]
	if f == nil {
		return
	}
	delete(c.arriving, id)
	if succeeded && c.files[f.url] == nil {
		c.files[f.url] = f
	} else {
		c.size -= len(f.body)
	}
	c.release(f.url)
}
