package source

import (
	"fmt"
	"strings"
	"unicode/utf8"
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

// IsEncoded reports whether some content is binary, is a run of letters as base64 makes, or is a pointer of Git LFS.
func IsEncoded(content string) bool {
	if strings.HasPrefix(content, "---\n") || strings.HasPrefix(content, "---\r") {
		return false
	}
	const sampleSize, shortestRun = 512, 20
	sample := content[:min(len(content), sampleSize)]
	isRun := len(sample) >= shortestRun && !strings.ContainsFunc(sample, isBeyondBase64)
	isPointer := strings.HasPrefix(content, "version https://git-lfs.")
	isArmoured := strings.HasPrefix(content, "-----BEGIN ") || strings.HasPrefix(content, "$ANSIBLE_VAULT;")
	return isRun || isPointer || isArmoured || strings.Contains(sample, "\x00") || !utf8.ValidString(content)
}

func isBeyondBase64(char rune) bool {
	isAlphanumeric := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
	return !isAlphanumeric && !strings.ContainsRune("+/=\r\n", char)
}
