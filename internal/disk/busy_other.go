//go:build !windows

package disk

func isBusy(error) bool { return false }
