package lsp

import (
	"context"
	"errors"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/editor"
	"github.com/wisk-lint/wisk-lint/lint/internal/strict"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func (s *server) checkSoon() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// keepChecking runs the checks that are due. If the editor does not report changes on disk, it also looks for those.
func (s *server) keepChecking(ctx context.Context) {
	const shortestPoll, pollsPerCheck, longestRest = time.Second, 20, 300 * time.Millisecond
	poll := time.NewTimer(shortestPoll)
	for {
		isPoll := false
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		case <-poll.C:
			isPoll = true
		}
		start := time.Now()
		s.checkAll(ctx, isPoll)
		took := time.Since(start)
		if isPoll {
			poll.Reset(max(shortestPoll, pollsPerCheck*took))
		}
		// After a slow check, the keystrokes that have queued up meanwhile are taken in together.
		if took > longestRest/10 {
			time.Sleep(min(took/2, longestRest))
		}
	}
}

func (s *server) checkAll(ctx context.Context, isPoll bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.workspaces {
		isWatched := s.isWatching && s.isInFolders(w)
		if isPoll && !isWatched {
			w.need = diskCheck
		}
		if !s.isShutDown && ctx.Err() == nil {
			s.bringUpToDate(ctx, w)
		}
	}
}

// isInFolders reports whether all of a workspace lies in the folders that the editor watches.
func (s *server) isInFolders(w *workspace) bool {
	for _, folder := range s.folders {
		if path, isInside := w.session.PathOf(folder); isInside && path == "" || holds(folder, w.session.Root()) {
			return true
		}
	}
	return false
}

// bringUpToDate runs the check that is due, if any, and tells the editor what has changed.
func (s *server) bringUpToDate(ctx context.Context, w *workspace) {
	if w.need == noCheck {
		return
	}
	request := session.Request{Mode: session.WorkingTree{}, MayBeEmpty: true}
	if w.need == editCheck {
		request.Mode = session.Edits{}
	}
	w.need = noCheck
	result, err := w.session.Check(ctx, request)

	earlierFailure := w.failure
	w.project = editor.Project{Files: w.session.Files()}
	w.findings, w.failure = map[string][]lint.Diagnostic{}, ""
	switch {
	case err == nil:
		w.project = editor.Project(w.session.LastSeen())
		for _, d := range result.Diagnostics {
			w.findings[d.Path] = append(w.findings[d.Path], d)
		}
	case ctx.Err() != nil:
		w.need = diskCheck
		return
	case !errors.Is(err, session.ErrNothingToCheck):
		w.failure = "could not check: " + err.Error()
		w.noteFailure(err)
	}
	if w.failure != "" && w.failure != earlierFailure && !w.isEditingSettings() {
		s.showError(ctx, w.failure)
	}
	s.publish(ctx, w)
}

// isEditingSettings spares the user a message for each keystroke in a config, whose diagnostic they see anyway.
func (w *workspace) isEditingSettings() bool {
	for path := range w.findings {
		if b := w.buffers[path]; b != nil && !b.isReported {
			return true
		}
	}
	return false
}

// noteFailure shows an error that has a place, as those about the settings do, at that place.
func (w *workspace) noteFailure(err error) {
	var fault *strict.Error
	if !errors.As(err, &fault) {
		return
	}
	end := source.Position{Line: fault.At.Line, Column: fault.At.Column + 1}
	w.findings[fault.Path] = []lint.Diagnostic{{
		Location: lint.Location{Path: fault.Path, Start: fault.At, End: end},
		Rule:     &lint.Rule{ID: "config"},
		Severity: lint.Error,
		Message:  fault.Message,
		Help:     "nothing is checked until this is corrected",
	}}
}
