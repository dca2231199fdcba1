//go:build !linux

package safefile

import "errors"

// exchange is only used on Linux. Elsewhere, a file is compared and then renamed over.
func exchange(_, _ string) error { return errors.ErrUnsupported }

func isOpenForWriting(string) bool { return false }
