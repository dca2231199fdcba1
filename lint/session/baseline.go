package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// BaselineFile is the path of the baseline, from Root.
const BaselineFile = baseline.FileName

// Accept writes the working tree's findings to the baseline, and returns how many they are.
func (s *Session) Accept(ctx context.Context) (count int, err error) {
	err = s.updateBaseline(Request{}, func(job *job, accepted *baseline.Baseline) (bool, error) {
		job.WithoutBaseline = true
		outcome, err := s.run(ctx, job)
		if err != nil {
			return false, err
		}
		findings := make([]*lint.Finding, len(outcome.Findings))
		for i, f := range outcome.Findings {
			findings[i] = f.Finding
		}
		accepted.Accept(findings, job.Sides.New, s.scope.Covers)
		count = len(findings)
		return true, nil
	})
	return count, err
}

// Prune drops the baseline's entries that are no longer needed, and returns how many they were.
func (s *Session) Prune(ctx context.Context) (count int, err error) {
	err = s.updateBaseline(Request{}, func(job *job, accepted *baseline.Baseline) (bool, error) {
		outcome, err := s.run(ctx, job)
		if err != nil {
			return false, err
		}
		accepted.Drop(outcome.Unneeded)
		count = len(outcome.Unneeded)
		return true, nil
	})
	return count, err
}

// Allowance is a request to let a change to published history through.
type Allowance struct {
	Mode   Mode
	Reason string
	// Rules, if set, narrow it to some rules or "family/*". The session's paths narrow it too.
	Rules []string
}

// Allow records in the baseline what a change does to published history, with a reason. It returns those findings.
func (s *Session) Allow(ctx context.Context, allowance Allowance) (allowed []*lint.Finding, err error) {
	// All covers what an earlier commit of the branch did, too.
	request := Request{Mode: allowance.Mode, All: true}
	err = s.updateBaseline(request, func(job *job, accepted *baseline.Baseline) (bool, error) {
		outcome, err := s.run(ctx, job)
		if err != nil {
			return false, err
		}
		for _, f := range outcome.Findings {
			isNamed := len(allowance.Rules) == 0 || slices.ContainsFunc(allowance.Rules, f.Rule.Matches)
			if isNamed && f.Transition != nil && !f.IsAllowed {
				allowed = append(allowed, f.WithoutOldValue())
				accepted.Allowed = append(accepted.Allowed, baseline.AllowanceFor(f.Finding, allowance.Reason))
			}
		}
		return len(allowed) > 0, nil
	})
	return allowed, err
}

// updateBaseline has edit change the baseline on disk, which may have entries that are not staged yet, and writes it if
// edit says so. Other runs wait meanwhile. If an editor or git changes the file, it is left as they made it.
func (s *Session) updateBaseline(request Request, edit func(*job, *baseline.Baseline) (bool, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	unlock, err := s.lockBaseline()
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", BaselineFile, err)
	}
	defer unlock()

	files := s.Files()
	oldText := ""
	if file, exists := files.Find(BaselineFile); exists && file.Kind == source.File {
		oldText, _ = files.ReadUpTo(file, baseline.MaxSize) // Load reports what is wrong
	}
	accepted, err := baseline.Load(files, s.rules)
	if err != nil {
		return err
	}
	job, err := s.prepare(request)
	if err != nil {
		return err
	}
	shouldWrite, err := edit(job, accepted)
	if err != nil || !shouldWrite {
		return err
	}
	text := accepted.Encode()
	if len(text) > baseline.MaxSize {
		return baseline.ErrTooLarge
	}
	return s.WriteFile(BaselineFile, oldText, text)
}

// lockBaseline locks a file outside the working tree. The system drops the lock if the run dies.
func (w *workspace) lockBaseline() (unlock func(), err error) {
	if w.repository != nil {
		unlock, err = lockedfile.MutexAt(filepath.Join(w.repository.GitDir, "wisk-lint-baseline-lock")).Lock()
		if err == nil {
			return unlock, nil
		}
	}
	// There is no git folder, or it is read-only, as in some sandboxes.
	rootSum := sha256.Sum256([]byte(w.root))
	name := fmt.Sprintf("wisk-lint-%d-%x.lock", os.Getuid(), rootSum[:8])
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), name)).Lock()
}
