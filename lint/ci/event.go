package ci

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Event is the part of an event's payload that names commits and people. Any field may be missing.
type Event struct {
	name, sha, ref string

	Ref, Before, After string
	Forced             bool
	Repository         struct {
		DefaultBranch string `json:"default_branch"`
	}
	Action      string
	Label       struct{ Name string }
	Sender      struct{ Login, Type string }
	PullRequest struct {
		Base, Head struct{ SHA, Ref string }
		User       struct{ Login string }
	} `json:"pull_request"`
	MergeGroup struct {
		Base string `json:"base_sha"`
		Head string `json:"head_sha"`
	} `json:"merge_group"`
}

var scopes = map[string]func(*Event, *gitx.Repository, gitx.ID) (Scope, error){
	"pull_request":        (*Event).pullRequest,
	"pull_request_target": (*Event).pullRequest,
	"pull_request_review": (*Event).pullRequest,
	"push":                (*Event).push,
	"merge_group":         (*Event).mergeGroup,
}

// FindScope reads the event of the running job, and fetches what the clone lacks. repository is nil outside git.
func FindScope(repository *gitx.Repository, env source.Env) (Scope, error) {
	e := &Event{name: env.Get("GITHUB_EVENT_NAME"), sha: env.Get("GITHUB_SHA"), ref: env.Get("GITHUB_REF")}
	if e.name == "" {
		return Scope{}, errors.New("GITHUB_EVENT_NAME is not set: `wisk-lint ci` is for GitHub Actions and " +
			"GitLab CI; elsewhere, use `wisk-lint --base REV`")
	}
	if scopes[e.name] == nil {
		return e.withoutChange(repository), nil
	}
	if err := e.read(env.Get("GITHUB_EVENT_PATH")); err != nil {
		return Scope{}, fmt.Errorf("cannot read the payload of the %s event from GITHUB_EVENT_PATH: %w", e.name, err)
	}
	if repository == nil {
		const why = "this folder is not a git clone (actions/checkout makes one only if git is installed)"
		return Scope{WhyAll: why}, nil
	}
	checkedOut, err := repository.Resolve("HEAD")
	if err != nil {
		return Scope{}, err
	}
	scope, err := e.scopeFor(repository, checkedOut)
	if err != nil {
		return Scope{}, fmt.Errorf("the %s event cannot be compared with its base: %w; "+
			"leave `persist-credentials` on in actions/checkout, or give it `fetch-depth: 0`", e.name, err)
	}
	scope.IsElsewhere = !e.standsForRef(scope.Head, checkedOut)
	return scope, nil
}

func (e *Event) withoutChange(r *gitx.Repository) Scope {
	scope := Scope{WhyAll: "a " + e.name + " event names no change"}
	if r != nil {
		scope.Head, _ = r.Head() // the check reports a damaged repository
		scope.IsElsewhere = scope.Head != "" && !e.standsForRef(scope.Head, scope.Head)
	}
	return scope
}

func (e *Event) isPullRequest() bool { return strings.HasPrefix(e.name, "pull_request") }

func (e *Event) read(path string) error {
	if path == "" {
		return errors.New("that variable is not set")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, e)
}

// testMergeBase returns the first parent of a commit if that is GitHub's test merge of the pull request, and else "".
// The payload's own base can be older, which would blame the pull request for what others merged since.
func (e *Event) testMergeBase(r *gitx.Repository, commit gitx.ID) string {
	parents, _ := r.Parents(commit) // both callers have read it
	tip := e.PullRequest.Head.SHA
	if len(parents) != 2 || commit.String() == tip {
		return ""
	}
	// Under pull_request_target, GITHUB_SHA is the tip of the base branch, and that is often a merge too.
	if parents[1].String() == tip || e.name != "pull_request_target" && commit.String() == e.sha {
		return parents[0].String()
	}
	return ""
}

func (e *Event) pullRequest(r *gitx.Repository, checkedOut gitx.ID) (Scope, error) {
	scope, err := e.pullRequestSides(r, checkedOut)
	if err != nil {
		return scope, err
	}
	tip := scope.Head
	if e.testMergeBase(r, scope.Head) != "" {
		parents, _ := r.Parents(scope.Head) // testMergeBase has read them
		tip = parents[1]
	}
	scope.Label = e.label(e.PullRequest.Head.SHA == "" || e.PullRequest.Head.SHA == tip.String())
	scope.Sides.Branch.Head = string(tip)
	if base := "origin/" + e.PullRequest.Base.Ref; e.PullRequest.Base.Ref != "" && source.IsShellWord(base) {
		scope.Sides.Flags = "--base " + base
	}
	return scope, nil
}

func (e *Event) pullRequestSides(r *gitx.Repository, checkedOut gitx.ID) (Scope, error) {
	if base := e.testMergeBase(r, checkedOut); base != "" {
		return between(r, base, checkedOut)
	}
	head, err := r.Fetch(cmp.Or(e.PullRequest.Head.SHA, checkedOut.String()))
	if err != nil {
		return Scope{}, err
	}
	base := e.PullRequest.Base.SHA
	if merge, err := r.Fetch(e.sha); err == nil {
		base = cmp.Or(e.testMergeBase(r, merge), base)
	}
	if base == "" {
		const why = "the event's payload has no pull_request.base.sha, and GitHub's test merge is not checked out"
		return whole(r, head, why)
	}
	tip, err := r.Fetch(base)
	if err != nil {
		return Scope{}, err
	}
	fork, err := r.FetchMergeBase(tip, head)
	if err != nil {
		return Scope{}, err
	}
	if fork == head && e.PullRequest.Head.SHA == "" {
		return Scope{}, errors.New("its payload has no pull_request.head.sha, " +
			"and the commit that is checked out is part of the base branch")
	}
	return between(r, fork.String(), head)
}

func (e *Event) mergeGroup(r *gitx.Repository, checkedOut gitx.ID) (Scope, error) {
	head, err := r.Fetch(cmp.Or(e.MergeGroup.Head, checkedOut.String()))
	if err != nil {
		return Scope{}, err
	}
	if e.MergeGroup.Base == "" {
		return whole(r, head, "the event's payload has no merge_group.base_sha")
	}
	return merged(r, e.MergeGroup.Base, head)
}

func (e *Event) push(r *gitx.Repository, checkedOut gitx.ID) (Scope, error) {
	if gitx.IsNull(e.After) {
		return whole(r, checkedOut, "this push deletes its branch or tag")
	}
	// For an annotated tag, only GITHUB_SHA is a commit.
	head, err := r.Fetch(cmp.Or(e.sha, e.After, checkedOut.String()))
	if err != nil {
		return Scope{}, err
	}
	// If the payload does not say which branch this is, the stricter reading holds.
	ref := cmp.Or(e.Ref, e.ref)
	isUnknown := ref == "" || e.Repository.DefaultBranch == ""
	toDefault := isUnknown || ref == "refs/heads/"+e.Repository.DefaultBranch
	const forced = "this was a force push"
	switch {
	case e.Before == "":
		return whole(r, head, "the event's payload has no `before` commit")
	case gitx.IsNull(e.Before):
		return whole(r, head, "this push creates a new branch or tag, so there is no base")
	case e.Forced && !toDefault:
		return whole(r, head, forced)
	}
	before, err := r.Fetch(e.Before)
	switch {
	case err != nil && e.Forced:
		return whole(r, head, forced+", and the commit before it cannot be fetched")
	case errors.Is(err, gitx.ErrGone):
		return whole(r, head, "the commit before this push is gone, as after a force push")
	case err != nil:
		return Scope{}, err
	case !toDefault:
		return e.branchPush(r, before, head)
	}
	scope, err := merged(r, e.Before, head)
	if err == nil && isUnknown {
		scope.Sides.Occasion = source.Proposed
	}
	if e.Forced {
		scope.WhyAll = forced
	}
	return scope, err
}

// branchPush protects only what the default branch has, as the pull request's check will.
func (e *Event) branchPush(r *gitx.Repository, before, head gitx.ID) (Scope, error) {
	published, err := r.FetchBranch(e.Repository.DefaultBranch)
	if err == nil {
		_, err = r.FetchMergeBase(published, head)
	}
	doubt := ""
	if err != nil {
		published, doubt = "", "no merge base with "+e.Repository.DefaultBranch+" could be fetched"
	}
	sides, err := r.Pushed(published, doubt, before, head)
	if err == nil {
		sides.Branch.MayFetch = doubt == ""
	}
	return Scope{Sides: sides, Head: head}, err
}
