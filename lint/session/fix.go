package session

import (
	"context"
	"crypto/sha1"
	"io"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/internal/fix"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Fix applies the safe fixes to the working tree. It returns the findings of the checked side as that then is.
// A file whose bytes on disk are not those that were checked, such as one given to SetFile, is left alone.
func (s *Session) Fix(ctx context.Context, request Request) (*lint.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findFixes(ctx, request)
	if err != nil {
		return nil, err
	}
	fix.Sweep(s.disk(), found.Sides.New, s.scope.Covers)
	written, err := fix.Write(s.disk(), found.Repairs)
	if err != nil {
		return nil, err
	}
	var notices []string
	if len(written.Changed) > 0 {
		notice := "fixed " + lint.Count(written.Findings, "finding") + " in " + lint.Count(len(written.Changed), "file")
		if found.Sides.IsStored {
			notice += " of the working tree; they are reported until you `git add` and commit them"
		}
		notices = append(notices, notice)
	}
	skipped := append(found.skipped, written.Skipped...)
	notices = append(notices, skippedNotice(skipped)...)
	if found.Sides.IsStored || len(skipped) > 0 {
		return found.result(found.Before, notices...), nil
	}
	return found.result(found.After, notices...), nil
}

// Diff writes the safe fixes as a patch for `git apply`, changes nothing, and returns the findings as they stand.
// For a terminal, control characters are spelled out, so that patch may not apply.
func (s *Session) Diff(ctx context.Context, request Request, to io.Writer, forTerminal bool) (*lint.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findFixes(ctx, request)
	if err != nil {
		return nil, err
	}
	options := fix.DiffOptions{Path: s.SharedPath, NewHash: sha1.New, ForTerminal: forTerminal}
	if s.repository != nil {
		options.NewHash = s.repository.NewHash
	}
	if err := fix.Diff(to, found.Repairs, options); err != nil {
		return nil, err
	}
	return found.result(found.Before, skippedNotice(found.skipped)...), nil
}

// Fixed returns a file of the working tree, which may be one given to SetFile, as the safe fixes would leave it.
// It is "" if there are none. The path is from Root. Like Edits, it takes the disk to be as it was last checked.
func (s *Session) Fixed(ctx context.Context, path string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job, err := s.prepare(Request{Mode: Edits{}})
	if err != nil {
		return "", err
	}
	job.FixOnly = path
	fixes, err := engine.Fix(ctx, job.Request)
	if err != nil {
		return "", err
	}
	return fixes.Repairs[path].After, nil
}

type foundFixes struct {
	*job
	*engine.Fixes
	// skipped are the files that changed while they were checked.
	skipped []string
}

func (s *Session) findFixes(ctx context.Context, request Request) (*foundFixes, error) {
	job, err := s.prepare(request)
	if err != nil {
		return nil, err
	}
	// An edit has to be made for the very text that it is applied to, so no finding of an earlier check is used.
	job.Memory = engine.Memory{}
	watcher := fix.Watch(job.Sides.New)
	if !job.Sides.IsStored {
		job.Sides.New = source.New(watcher, "")
	}
	fixes, err := engine.Fix(ctx, job.Request)
	if err != nil {
		return nil, err
	}
	return &foundFixes{job, fixes, watcher.DropChanged(fixes.Repairs)}, nil
}

func skippedNotice(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	names := lint.Shorten(strings.Join(paths, ", "))
	return []string{"not fixed, because the working tree has other bytes than were checked: " + names}
}
