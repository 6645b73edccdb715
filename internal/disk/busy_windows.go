package disk

import (
	"errors"
	"syscall"
)

// isBusy reports whether another process has the file open. Replacing such a file is "access denied".
func isBusy(err error) bool {
	const sharingViolation, lockViolation syscall.Errno = 32, 33
	return errors.Is(err, sharingViolation) || errors.Is(err, lockViolation) ||
		errors.Is(err, syscall.ERROR_ACCESS_DENIED)
}
