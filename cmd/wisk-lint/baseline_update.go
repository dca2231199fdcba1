package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/rules"
)

// baselineUpdate is the baseline of the working tree, which no other run can change until unlock is called.
type baselineUpdate struct {
	*baseline.Baseline
	workspace *workspace
	oldText   string
	unlock    func()
}

// updateBaseline waits for any other run that is changing the baseline, and then reads it.
func (w *workspace) updateBaseline() (*baselineUpdate, error) {
	unlock, err := w.lockBaseline()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", baseline.FileName, err)
	}
	// The file on disk is the one to change: it may have entries that are not staged yet.
	files := source.New(w.disk(), "")
	var oldText []byte
	if files.Is(baseline.FileName, source.File) {
		oldText, _ = os.ReadFile(w.disk().OSPath(baseline.FileName)) // Load reports what is wrong
	}
	accepted, err := baseline.Load(files, rules.All())
	if err != nil {
		unlock()
		return nil, err
	}
	return &baselineUpdate{accepted, w, string(oldText), unlock}, nil
}

// save fails if a program that does not take the lock, such as an editor or git, has changed the file.
func (u *baselineUpdate) save() error {
	text := u.Encode()
	if len(text) > baseline.MaxSize {
		return baseline.ErrTooLarge
	}
	return u.workspace.writeFile(baseline.FileName, u.oldText, text)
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
