package gitx

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Commits and tags are parsed here for both sizes of id, since go-git v5 refuses those of SHA-256.

var errMalformed = errors.New("it is malformed")

// parseCommit takes the tree and the parents only from the first lines, as git does.
func parseCommit(id ID, content string) (*commit, error) {
	tree, rest, hasTree := cutIDLine(content, "tree ", len(id))
	if !hasTree {
		return nil, errMalformed
	}
	c := &commit{id: id, tree: tree}
	for strings.HasPrefix(rest, "parent ") {
		parent, after, isID := cutIDLine(rest, "parent ", len(id))
		if !isID {
			return nil, errMalformed
		}
		c.parents, rest = append(c.parents, parent), after
	}
	c.time = commitTime(rest)
	return c, nil
}

// commitTime returns 0 if a commit has none, as git does. It only orders a walk through the history.
func commitTime(content string) int64 {
	header, _, _ := strings.Cut(content, "\n\n")
	for line := range strings.Lines(header) {
		if strings.HasPrefix(line, "committer ") {
			afterAddress := line[strings.LastIndexByte(line, '>')+1:]
			seconds, _ := strconv.ParseInt(firstWord(afterAddress), 10, 64)
			return seconds
		}
	}
	return 0
}

// parseTag returns the object that an annotated tag points at.
func parseTag(id ID, content string) (ID, error) {
	target, _, isID := cutIDLine(content, "object ", len(id))
	if !isID {
		return "", errMalformed
	}
	return target, nil
}

// cutIDLine cuts off a first line that is a prefix and an id of some size.
func cutIDLine(content, prefix string, size int) (id ID, rest string, found bool) {
	line, rest, _ := strings.Cut(content, "\n")
	written, hasPrefix := strings.CutPrefix(line, prefix)
	id, isID := parseID(written, size)
	return id, rest, hasPrefix && isID
}

func idOf(hash plumbing.Hash) ID { return ID(hash[:]) }

// kindOf returns Opaque for a symlink and for a submodule.
func kindOf(mode filemode.FileMode) source.Kind {
	const permissions = 0o7777
	switch mode &^ permissions {
	case filemode.Regular &^ permissions:
		return source.File
	case filemode.Dir:
		return source.Dir
	default:
		return source.Opaque
	}
}
