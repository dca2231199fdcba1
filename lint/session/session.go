// Package session is how a program runs wisk-lint: Open a folder, then Check it as often as needed.
//
// A session keeps what it has read. Each check looks at the files anew, parses only those that have changed, and runs
// the rules only on the bundles that the changes can matter to. Its result is the same as a new session's.
package session

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/ci"
	"github.com/wisk-lint/wisk-lint/lint/internal/approve"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Options say what a session is about. Nothing is taken from the process's own folder or environment.
type Options struct {
	// Dir is the absolute path of the folder that the user is in.
	Dir string
	// Env holds the environment variables, as os.Environ gives them: git's, a hook's, WISK_PATH, SOURCE_DATE_EPOCH.
	// The git program, which a few repositories need, is looked for in its PATH.
	Env []string
	// Paths are bundles, things inside them, or folders that hold some. Without any, the bundles are discovered.
	Paths []string
	// Rules are usually rules.All().
	Rules lint.Rules
	// IsBrief says that the process ends after a few checks. Large files are then mapped into memory and never
	// released, and a whole check leaves nothing for the next one or for LastSeen.
	IsBrief bool
}

// Session checks one repository, or one folder outside git. It is safe for concurrent use; checks take turns.
type Session struct {
	*workspace
	rules   lint.Rules
	isBrief bool

	mu sync.Mutex
	// unsaved holds the texts that stand in for files of the working tree, by path from the root.
	unsaved map[string]string
	memory  engine.Memory
	preload *engine.Preload
	// onDisk are the sides of the last check, if that was of the working tree.
	// edited holds the paths that have been set or reset since.
	onDisk *source.Sides
	edited map[string]bool
}

// Open finds the repository, and reads nothing of it yet.
func Open(options Options) (*Session, error) {
	if err := bundle.CheckFields(); err != nil {
		return nil, err
	}
	w, err := openWorkspace(options)
	if err != nil {
		return nil, err
	}
	if options.IsBrief && w.repository != nil {
		w.repository.ReadFile = source.MapFile
	}
	return &Session{
		workspace: w,
		rules:     options.Rules,
		isBrief:   options.IsBrief,
		unsaved:   map[string]string{},
		edited:    map[string]bool{},
	}, nil
}

// Close releases the repository's files.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.repository != nil {
		s.stopPreload()
		s.repository.Close()
	}
}

// SetFile has checks of the working tree see a text in place of a file, which need not exist. Nothing is written.
// The path is absolute, or from Options.Dir.
func (s *Session) SetFile(path, text string) error {
	name, isInside := s.PathOf(path)
	if !isInside || name == "" {
		return fmt.Errorf("%s is not inside %s", path, s.root)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved[name] = text
	s.edited[name] = true
	return nil
}

// ResetFile undoes SetFile, so that the file on disk counts again.
func (s *Session) ResetFile(path string) {
	name, _ := s.PathOf(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unsaved, name)
	s.edited[name] = true
}

// Request is one check. The zero Request checks all of the working tree.
type Request struct {
	Mode Mode
	// All reports the old findings too, and not only those that a change causes.
	All bool
	// Whole, Review and Hidden ask for those parts of the result.
	Whole, Review, Hidden bool
	// FoldsFloods says that the Folded members of a flood will not be shown. They may then lack their positions.
	FoldsFloods bool
	// MayBeEmpty lets a repository without any knowledge pass, as a hook should.
	MayBeEmpty bool
	// Approved says that a maintainer has approved the change. So does WISK_LINT_APPROVED=1, except to GitHubEvent.
	Approved bool
	// Progress, if set, is kept up to date during the check.
	Progress *lint.Progress
}

// ErrNothingToCheck is wrapped by the error for a check that found no file to look at.
var ErrNothingToCheck = engine.ErrNothingToCheck

// Check runs the rules. An error means that nothing can be said about the files; for a rule that panicked, it is a
// *lint.Crash. The paths in the result are from Root.
func (s *Session) Check(ctx context.Context, request Request) (*lint.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job, err := s.prepare(request)
	if err != nil {
		return nil, err
	}
	outcome, err := s.run(ctx, job)
	if err != nil {
		return nil, err
	}
	return job.result(outcome), nil
}

// Bundles returns the graphs of the working tree's bundles.
func (s *Session) Bundles(ctx context.Context) ([]*bundle.Bundle, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job, err := s.prepare(Request{})
	if err != nil {
		return nil, err
	}
	return engine.Bundles(ctx, job.Request)
}

// Seen is the files of a check, with what was found in them.
type Seen struct {
	Files   *source.Snapshot
	Bundles []*bundle.Bundle
	// Skills are the folders of the skill packages.
	Skills []string
}

// LastSeen returns what the last check that succeeded looked at, with the unsaved texts of that time.
func (s *Session) LastSeen() Seen {
	s.mu.Lock()
	defer s.mu.Unlock()
	side := s.memory.Side()
	if side == nil {
		return Seen{Files: source.Empty()}
	}
	seen := Seen{Files: side.Files, Skills: side.Skills()}
	for _, b := range side.Bundles {
		seen.Bundles = append(seen.Bundles, b.Bundle)
	}
	return seen
}

// Now returns the time, which SOURCE_DATE_EPOCH may set.
func (s *Session) Now() (time.Time, error) {
	epoch := s.env.Get("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now(), nil
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, not a number of seconds", epoch)
	}
	return time.Unix(seconds, 0), nil
}

// job is a request with its sides chosen.
type job struct {
	engine.Request
	choice choice
	// onDisk are the sides of a check of the working tree, without the unsaved texts.
	onDisk *source.Sides
}

func (s *Session) prepare(request Request) (*job, error) {
	if request.Mode == nil {
		request.Mode = WorkingTree{}
	}
	var unchanged func(path string) bool
	var chosen choice
	var err error
	if request.Mode == (Edits{}) && s.onDisk != nil {
		chosen.sides = s.onDisk
		unchanged = func(path string) bool { return !s.edited[path] }
	} else if chosen, err = s.lookAnew(request.Mode); err != nil {
		return nil, err
	}
	now, err := s.Now()
	if err != nil {
		return nil, err
	}
	sides := *chosen.sides
	var onDisk *source.Sides
	if !sides.IsStored {
		sides.New = sides.New.Overlay(s.unsaved)
	}
	if !sides.IsStored && !sides.IsChange() {
		onDisk = chosen.sides
	}
	return &job{choice: chosen, onDisk: onDisk, Request: engine.Request{
		Sides:       &sides,
		Unchanged:   unchanged,
		Rules:       s.rules,
		Scope:       s.scope,
		Now:         now,
		All:         request.All || chosen.whyAll != "",
		WantWhole:   request.Whole,
		WantReview:  request.Review,
		WantHidden:  request.Hidden,
		FoldsFloods: request.FoldsFloods,
		MayBeEmpty:  request.MayBeEmpty,
		Approval:    s.claim(request, chosen),
		Cache:       s.cache(),
		Memory:      s.memory,
		Preload:     s.preload,
		Progress:    request.Progress,
		IsLast:      s.isBrief && !sides.IsChange(),
	}}, nil
}

// lookAnew forgets what was seen of the repository, and chooses a mode's sides.
func (s *Session) lookAnew(mode Mode) (choice, error) {
	s.onDisk = nil
	if s.repository != nil {
		s.stopPreload()
		s.repository.Refresh()
		s.repository.BeforeFetch = s.startPreload
		defer func() { s.repository.BeforeFetch = nil }()
	}
	return mode.choose(s.workspace)
}

func (s *Session) cache() cache.Cache {
	if s.repository == nil {
		return cache.Cache{}
	}
	kept := cache.New(s.repository.CacheDir(), s.rules.IDs())
	kept.ReadFile = s.repository.ReadFile
	return kept
}

func (s *Session) claim(request Request, chosen choice) approve.Claim {
	isEvent := request.Mode == GitHubEvent{}
	return approve.Claim{
		IsFlagged:    request.Approved || !isEvent && s.env.Get("WISK_LINT_APPROVED") == "1",
		IsInWorkflow: isEvent || s.env.Get("GITHUB_ACTIONS") == "true" || ci.IsGitLab(s.env),
		Label:        chosen.label,
	}
}

func (s *Session) run(ctx context.Context, j *job) (*engine.Outcome, error) {
	outcome, err := engine.Check(ctx, j.Request)
	if err == nil {
		s.memory, s.onDisk = outcome.Memory, j.onDisk
		clear(s.edited)
	}
	return outcome, err
}

// result adds what the mode has to say to the result of an outcome, and lets go of the rest of that.
func (j *job) result(outcome *engine.Outcome, notices ...string) *lint.Result {
	result := outcome.Result
	result.Commit, result.IsElsewhere = j.choice.commit, j.choice.isElsewhere
	result.Notices = append(append(j.choice.notices(), notices...), result.Notices...)
	return &result
}

// Files returns the files on disk, with nothing ignored.
func (s *Session) Files() *source.Snapshot { return source.New(s.disk(), "") }
