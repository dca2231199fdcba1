package main

import (
	"crypto/sha1"
	"crypto/sha256"
	"hash"
	"os"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/fix"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// mend applies or prints the fixes, and returns the findings of the checked side as it then is.
func (c *checkCommand) mend(w *workspace, request engine.Request) (*engine.Outcome, error) {
	sides := *request.Sides
	isWorktree := sides.Verify == nil
	watcher := fix.Watch(sides.New)
	if isWorktree { // what git has stored cannot change
		sides.New = source.New(watcher, "")
		request.Sides = &sides
	}
	repairs, before, after, err := engine.Mend(request)
	if err != nil {
		return nil, err
	}
	skipped := watcher.DropChanged(repairs)
	if c.diff {
		c.noteSkipped(skipped)
		options := fix.DiffOptions{Path: w.sharedPath, NewHash: objectHash(w), ForTerminal: isTerminal(os.Stdout)}
		return before, fix.Diff(os.Stdout, repairs, options)
	}

	fix.Sweep(w.disk(), sides.New, before.Covers)
	written, err := fix.Write(w.disk(), repairs)
	if err != nil {
		return nil, err
	}
	if len(written.Changed) > 0 {
		notice := "fixed " + lint.Count(written.Findings, "finding") + " in " + lint.Count(len(written.Changed), "file")
		if !isWorktree {
			notice += " of the working tree; they are reported until you `git add` and commit them"
		}
		c.notices = append(c.notices, notice)
	}
	skipped = append(skipped, written.Skipped...)
	c.noteSkipped(skipped)
	if isWorktree && len(skipped) == 0 {
		return after, nil
	}
	return before, nil
}

func (c *checkCommand) noteSkipped(paths []string) {
	if len(paths) == 0 {
		return
	}
	names := lint.Shorten(strings.Join(paths, ", "))
	c.notices = append(c.notices, "not fixed, because the working tree has other bytes than were checked: "+names)
}

// objectHash returns the hash by which git names objects here. The length of a commit's id shows which it is.
func objectHash(w *workspace) func() hash.Hash {
	if w.repository == nil {
		return sha1.New
	}
	head, _ := w.repository.Head() // without one, git's default is the better guess
	if len(head.String()) == 2*sha256.Size {
		return sha256.New
	}
	return sha1.New
}
