//go:build !windows

package safewrite

func isBusy(error) bool { return false }
