package target

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// This file reads a document that the user names, from the web or from a file.

const (
	tryTime = 30 * time.Second
	retries = 2
	pause   = 500 * time.Millisecond // before the first retry; twice that before the second
)

// ErrNotFound is the status 404.
var ErrNotFound = errors.New("status 404 Not Found")

// Download downloads a document, of one of the accepted types if any are given.
// It tries again after a network error or a 5xx status.
func Download(ctx context.Context, url string, most document.Limit, accept ...string) ([]byte, error) {
	for try := 0; ; try++ {
		data, mayHelp, err := get(ctx, url, most, accept)
		if err == nil {
			return data, nil
		}
		if ctx.Err() == nil && (!mayHelp || try == retries) {
			return nil, fmt.Errorf("cannot download %s: %w", address.Public(url), err)
		}
		select {
		case <-ctx.Done():
			return nil, finding.Prefixed("cannot download "+address.Public(url)+": ", context.Cause(ctx))
		case <-time.After(pause << try):
		}
	}
}

// get makes one try. After an error, it says whether another may help.
func get(ctx context.Context, url string, most document.Limit, accept []string) (data []byte, mayHelp bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, false, errors.Unwrap(err)
	}
	req.Header["Accept"] = accept
	resp, err := (&http.Client{Timeout: tryTime}).Do(req)
	if err != nil {
		return nil, true, errors.Unwrap(err) // without the URL once more
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound {
		return nil, false, ErrNotFound
	} else if resp.StatusCode != http.StatusOK {
		return nil, resp.StatusCode >= 500, errors.New("status " + resp.Status)
	}
	if err = most.Check(address.Public(url), resp.ContentLength); err == nil {
		data, err = most.ReadAll(address.Public(url), resp.Body)
	}
	_, tooLarge := errors.AsType[finding.Finding](err)
	return data, !tooLarge, err
}
