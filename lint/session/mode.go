package session

import (
	"cmp"
	"errors"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/ci"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Mode says what is checked against what. It is one of the types in this file.
type Mode interface {
	choose(*workspace) (choice, error)
}

// choice is the sides that a mode stands for.
type choice struct {
	sides *source.Sides
	// commit is the one that is checked, if the mode knows it.
	commit string
	// whyAll, if set, says why every finding counts, and not only the new ones.
	whyAll string
	remark string
	label  *ci.Label
	// isElsewhere becomes Result.IsElsewhere.
	isElsewhere bool
}

func (c choice) notices() []string {
	var notices []string
	if c.remark != "" {
		notices = append(notices, c.remark)
	}
	if c.whyAll != "" {
		notices = append(notices, "checked the whole bundle, because "+c.whyAll)
	}
	return notices
}

func chosen(sides *source.Sides, err error) (choice, error) { return choice{sides: sides}, err }

// WorkingTree checks all of the files on disk, in or outside git.
type WorkingTree struct{}

func (WorkingTree) choose(w *workspace) (choice, error) {
	if w.repository != nil {
		return chosen(w.repository.Whole(""))
	}
	files := source.New(source.NewDisk(w.root), "")
	return chosen(&source.Sides{New: files, Disk: files, Git: source.NoGit{}}, nil)
}

// Edits is WorkingTree for when only SetFile and ResetFile have been called since that was last checked.
// It takes the files on disk to be as they were then, and so is fast enough for each keystroke.
type Edits struct{}

func (Edits) choose(w *workspace) (choice, error) { return WorkingTree{}.choose(w) }

// Staged checks what committing the index would cause.
type Staged struct{}

func (Staged) choose(w *workspace) (choice, error) {
	repository, err := w.git("checking a change")
	if err != nil {
		return choice{}, err
	}
	return chosen(repository.NextCommit())
}

// Branch checks what the working tree has caused since it left a revision.
type Branch struct{ Base string }

func (m Branch) choose(w *workspace) (choice, error) {
	base, err := w.resolve(m.Base)
	if err != nil {
		return choice{}, err
	}
	sides, err := w.repository.Branch(base, "")
	if err == nil && source.IsShellWord(m.Base) {
		sides.Flags = "--base " + m.Base
	}
	return chosen(sides, err)
}

// Unpublished checks what the working tree has caused since it left the default branch.
type Unpublished struct {
	// IsInProgress is true if more is to come, so that a run may still be open.
	IsInProgress bool
}

func (m Unpublished) choose(w *workspace) (choice, error) {
	repository, err := w.git("checking a change")
	if err != nil {
		return choice{}, err
	}
	sides, err := repository.Unpublished()
	if err == nil {
		sides.IsBranch = !m.IsInProgress
	}
	return chosen(sides, err)
}

// Range checks what one revision has caused since it left another.
type Range struct{ Base, Head string }

func (m Range) choose(w *workspace) (choice, error) {
	base, baseErr := w.resolve(m.Base)
	head, headErr := w.resolve(m.Head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return choice{}, err
	}
	return chosen(w.repository.Branch(base, head))
}

// Commit checks what one commit caused.
type Commit struct{ Revision string }

func (m Commit) choose(w *workspace) (choice, error) {
	commit, err := w.resolve(m.Revision)
	if err != nil {
		return choice{}, err
	}
	return chosen(w.repository.OfCommit(commit))
}

// Push checks one ref that git is about to update on a remote. Before is what the remote has; "" if the ref is new.
type Push struct{ Remote, RemoteRef, Before, Head string }

func (m Push) choose(w *workspace) (choice, error) {
	sides, err := m.sides(w)
	return choice{sides: sides, remark: "this is about the push to " + m.RemoteRef}, err
}

func (m Push) sides(w *workspace) (*source.Sides, error) {
	repository, err := w.git("checking a push")
	if err != nil {
		return nil, err
	}
	push := gitx.Push{Remote: m.Remote, RemoteRef: m.RemoteRef}
	push.Head, err = repository.Resolve(m.Head)
	if err != nil {
		return nil, err
	}
	if m.Before != "" && !gitx.IsNull(m.Before) {
		// The remote may be ahead of this clone. More is reported then, not less.
		push.Before, _ = repository.Resolve(m.Before)
	}
	return repository.OfPush(push)
}

// Hook checks what the variables of git and of pre-commit ask about: a push, a range, the index, or else everything.
type Hook struct{}

func (Hook) choose(w *workspace) (choice, error) {
	from := w.env.Get("PRE_COMMIT_FROM_REF")
	to := w.env.Get("PRE_COMMIT_TO_REF")
	localRef := w.env.Get("PRE_COMMIT_LOCAL_BRANCH")
	push := Push{Remote: w.env.Get("PRE_COMMIT_REMOTE_NAME"), RemoteRef: w.env.Get("PRE_COMMIT_REMOTE_BRANCH")}

	// None of the variables names the stage.
	switch {
	case (push.RemoteRef != "" || push.Remote != "") && to != "":
		push.Before, push.Head = from, to
		return chosen(push.sides(w))
	case localRef != "" && from == "": // a push that includes the root commit
		push.Head = localRef
		return chosen(push.sides(w))
	case (from == "") != (to == ""):
		return choice{}, errors.New("only one of PRE_COMMIT_FROM_REF and PRE_COMMIT_TO_REF is set")
	case from != "":
		return Range{Base: from, Head: to}.choose(w)
	case w.env.Get("GIT_INDEX_FILE") != "":
		return Staged{}.choose(w)
	default:
		return WorkingTree{}.choose(w)
	}
}

// GitHubEvent checks the change that the event of a GitHub Actions job names, and fetches its base if that is missing.
type GitHubEvent struct{}

func (GitHubEvent) choose(w *workspace) (choice, error) {
	scope, err := ci.FindScope(w.repository, w.env)
	if err != nil {
		return choice{}, err
	}
	return choiceOf(w, scope)
}

// GitLabPipeline is GitHubEvent for a job on GitLab.
type GitLabPipeline struct{}

func (GitLabPipeline) choose(w *workspace) (choice, error) {
	scope, err := ci.FindPipelineScope(w.repository, w.env)
	if err != nil {
		return choice{}, err
	}
	return choiceOf(w, scope)
}

func choiceOf(w *workspace, scope ci.Scope) (c choice, err error) {
	c.sides = scope.Sides
	if scope.Sides == nil {
		c, err = WorkingTree{}.choose(w)
	}
	c.commit = cmp.Or(scope.Head.String(), w.env.Get("GITHUB_SHA"))
	c.whyAll, c.remark = scope.WhyAll, scope.Remark
	c.label = scope.Label
	c.isElsewhere = scope.IsElsewhere
	return c, err
}
