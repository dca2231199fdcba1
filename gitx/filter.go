package gitx

import (
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// A filter's command comes from the checked repository's config, and is never run. Many filters leave a text readable,
// so one is blamed only for content that makes no sense. Only then are the attributes read.

// checkedExtensions are those of the files whose text is checked. For others, the stored bytes serve as well.
var checkedExtensions = []string{".md", ".markdown", ".yaml", ".yml", ".json", ".okfignore"}

// isEncoded reports whether some content is binary, is a run of letters as base64 makes, or is a pointer of Git LFS.
func isEncoded(content string) bool {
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

// hasLostKeys reports whether a blob lacks a key by which its copy in the working tree is known as knowledge.
func hasLostKeys(blob, checkedOut string) bool {
	hasKey := func(text string) bool {
		return slices.ContainsFunc([]string{"\ntype:", "\nokf_version:", "\ndescription:"}, func(key string) bool {
			return strings.Contains(text, key)
		})
	}
	return !hasKey(blob) && hasKey(checkedOut)
}

// filterError returns nil unless a file's content is the output of a filter, and not its text.
// checkedOut is what the working tree has at that path, if that is something else.
func (s treeStore) filterError(file source.Entry, content, checkedOut string) error {
	if file.IsSymlink || !slices.Contains(checkedExtensions, path.Ext(file.Path)) {
		return nil
	}
	if !isEncoded(content) && (checkedOut == "" || !hasLostKeys(content, checkedOut)) {
		return nil
	}
	filter := s.attributes().filterOf(file.Path)
	if filter == "" && s.ownAttributes != nil {
		filter = s.ownAttributes().filterOf(file.Path)
	}
	if filter == "" {
		return nil
	}
	if isEncoded(checkedOut) {
		checkedOut = ""
	}
	cause := &source.FilteredError{
		Filter:     filter,
		Stored:     strings.Clone(content),
		CheckedOut: strings.Clone(checkedOut),
	}
	cause.Digest = ID(s.Hash(content)).Short()
	return &source.UnreadableError{Cause: cause}
}

// IsCheckedOut implements source.Git. Without running a filter, only the index can say that.
func (r *Repository) IsCheckedOut(file source.Entry) bool {
	x, err := r.index()
	if err != nil {
		return false
	}
	staged := withPrefix(x.entries, file.Path)
	if len(staged) == 0 || staged[0].Path != file.Path || staged[0].Hash != file.Hash || staged[0].stage != 0 {
		return false
	}
	info, err := os.Lstat(r.checkout.OSPath(file.Path))
	if err != nil {
		return false
	}
	modified := info.ModTime()
	return staged[0].seen == sighting{uint32(modified.Unix()), uint32(modified.Nanosecond()), uint32(info.Size())}
}
