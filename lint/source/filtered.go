package source

import (
	"errors"
	"fmt"
)

// FilteredError is the Cause of an UnreadableError for a file that holds what one of git's filters made of its text,
// such as ciphertext.
type FilteredError struct {
	// Filter is the value of the file's filter attribute.
	Filter string
	// Digest changes when the file does.
	Digest string
	// Stored is what git has for it.
	Stored string
	// CheckedOut is the text at the same path of the working tree, if that is readable. It may be of another version.
	CheckedOut string
}

func (e *FilteredError) Error() string {
	return fmt.Sprintf("git stores it through the filter %q, which wisk-lint never runs", e.Filter)
}

// MetFiltered reports whether some read so far has ended in a FilteredError.
func (s *Snapshot) MetFiltered() bool { return s.metFiltered.Load() }

// Filtered returns the error of reading a file, if a filter is its cause; else nil.
func (s *Snapshot) Filtered(path string) *FilteredError {
	_, err := s.ReadPath(path)
	filtered, _ := errors.AsType[*FilteredError](err)
	return filtered
}
