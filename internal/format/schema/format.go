package schema

import (
	"slices"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// formats replace or add to the library's.
var formats = map[string]func(any) bool{
	"uri":      ofStrings(address.IsURI),
	"iso-8601": ofStrings(isISO8601),
}

// ofStrings makes a format, which has nothing to say about other types.
func ofStrings(ok func(string) bool) func(any) bool {
	return func(v any) bool {
		s, isString := v.(string)
		return !isString || ok(s)
	}
}

// isISO8601 is wider than "date-time": Python's isoformat, for one, gives no zone.
func isISO8601(s string) bool {
	return slices.ContainsFunc([]string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405"},
		func(local string) bool {
			return slices.ContainsFunc([]string{"Z07:00", "Z0700", "Z07", ""}, func(zone string) bool {
				_, err := time.Parse(local+zone, s)
				return err == nil
			})
		})
}
