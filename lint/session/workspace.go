package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ConfigFile is the path of the config, from Root.
const ConfigFile = config.FileName

// workspace is the folder that snapshots are taken of, and the user's paths within it.
type workspace struct {
	root, current string
	env           source.Env
	// repository is nil outside git.
	repository *gitx.Repository
	scope      load.Scope
}

func openWorkspace(options Options) (*workspace, error) {
	if !filepath.IsAbs(options.Dir) {
		return nil, fmt.Errorf("the folder of a session has to be absolute, and %q is not", options.Dir)
	}
	w := &workspace{current: resolved(options.Dir), env: options.Env}
	named := options.Paths
	if wiskPath := w.env.Get("WISK_PATH"); len(named) == 0 && wiskPath != "" {
		named = []string{wiskPath}
	}
	start := w.current
	// The config's bundles come before WISK_PATH.
	if len(options.Paths) > 0 || len(named) > 0 && !hasConfig(projectRoot(w.current, w.current)) {
		start = w.absolute(named[0])
	}
	if err := w.findRoot(start, named); err != nil {
		return nil, err
	}

	var paths []string
	for _, name := range named {
		path, isInside := w.PathOf(name)
		if isInside {
			paths = append(paths, path)
		} else if len(options.Paths) > 0 {
			return nil, fmt.Errorf("%s is outside the repository of %s; check it in a run of its own", name, named[0])
		}
	}
	if len(options.Paths) > 0 {
		w.scope.Paths = paths
	} else {
		w.scope.DefaultRoots = paths
	}
	w.adjustScope()
	return w, nil
}

// findRoot opens the repository that holds start. Outside git, the root is a folder that holds all the named paths.
func (w *workspace) findRoot(start string, named []string) error {
	repository, err := gitx.Open(start, w.current, w.env)
	if err == nil {
		w.repository, w.root = repository, repository.Root
		return nil
	}
	if !errors.Is(err, gitx.ErrNotRepository) {
		return err
	}
	w.root = projectRoot(start, w.current)
	for _, name := range named {
		for !contains(w.root, w.absolute(name)) && w.root != filepath.Dir(w.root) {
			w.root = filepath.Dir(w.root)
		}
	}
	return nil
}

func (w *workspace) adjustScope() {
	if w.repository != nil {
		// Logs and results are often ignored, and are checked only when they are named.
		for _, path := range w.scope.Paths {
			if !bundle.IsMarkdown(path) && w.HasFile(path) {
				w.repository.Named = append(w.repository.Named, path)
			}
		}
		return
	}
	if len(w.scope.Paths) == 0 && len(w.scope.DefaultRoots) == 0 && w.root != w.current && !hasConfig(w.root) {
		// The root is only there to hold the bundle. Its other folders are nobody's project.
		here, _ := w.PathOf(w.current)
		w.scope.Paths = []string{here}
	}
}

// projectRoot stands in for a repository's root outside git: the folder with the config, or else one that holds the
// whole bundle or skill that a path is in.
func projectRoot(path, current string) string {
	root := filepath.Dir(path)
	if contains(current, path) {
		root = current
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hasConfig(dir) {
			return dir
		}
		if mayBeBundleOrSkill(dir) && contains(dir, root) {
			root = filepath.Dir(dir)
		}
	}
	return root
}

func mayBeBundleOrSkill(dir string) bool {
	switch filepath.Base(dir) {
	case "knowledge", ".wisk", ".wikiskill":
		return true
	}
	return source.IsFile(filepath.Join(dir, "index.md")) || source.IsFile(filepath.Join(dir, discover.SkillFile))
}

func hasConfig(dir string) bool { return source.IsFile(filepath.Join(dir, config.FileName)) }

// resolved follows the symlinks of a path, as far as it exists.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return target
	}
	if path == filepath.Dir(path) {
		return path // a drive that does not exist
	}
	return filepath.Join(resolved(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
}

func contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func (w *workspace) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = source.Absolute(w.current, path)
	}
	return resolved(path)
}

func (w *workspace) disk() source.Disk { return source.Disk{Root: w.root} }

// git returns the repository, for something that cannot do without one.
func (w *workspace) git(what string) (*gitx.Repository, error) {
	if w.repository == nil {
		return nil, fmt.Errorf("%s needs a git repository, and %s is not in one", what, w.root)
	}
	return w.repository, nil
}

func (w *workspace) resolve(revision string) (gitx.ID, error) {
	repository, err := w.git("checking a change")
	if err != nil {
		return "", err
	}
	return repository.Resolve(revision)
}

// Root returns the top of the repository. Outside git, it is a folder that holds what is checked.
func (w *workspace) Root() string { return w.root }

// DefaultBranch returns the name of the branch that holds the published history; "" if the clone does not know it.
// Outside git, the error says that what needs a repository.
func (w *workspace) DefaultBranch(what string) (string, error) {
	repository, err := w.git(what)
	if err != nil {
		return "", err
	}
	return repository.DefaultBranchName(), nil
}

// GitDir returns the folder in which git keeps what is particular to this working tree; "" outside git.
func (w *workspace) GitDir() string {
	if w.repository == nil {
		return ""
	}
	return w.repository.GitDir
}

// PathOf returns the path from Root of a file that is named absolutely, or from Options.Dir.
func (w *workspace) PathOf(name string) (path string, isInside bool) {
	relative, err := filepath.Rel(w.root, w.absolute(name))
	return source.Join(filepath.ToSlash(relative)), err == nil && filepath.IsLocal(relative)
}

// HasFile reports whether the disk has a file at a path from Root.
func (w *workspace) HasFile(path string) bool { return source.IsFile(w.disk().OSPath(path)) }

// ReadFile returns the text on disk at a path from Root; "" if there is no such file.
func (w *workspace) ReadFile(path string) (string, error) {
	if !w.HasFile(path) {
		return "", nil
	}
	data, err := os.ReadFile(w.disk().OSPath(path))
	return string(data), err
}

// WriteFile replaces the file at a path from Root, if it still holds oldText. That of a new file is "".
func (w *workspace) WriteFile(path, oldText, newText string) error {
	options := safefile.Options{Root: w.root, Expect: &oldText, MakeFolders: true}
	return safefile.Write(w.disk().OSPath(path), []byte(newText), options)
}

// LocalPath returns a path from Root as a person is shown it: from Options.Dir.
func (w *workspace) LocalPath(path string) string {
	if w.root == w.current {
		return path
	}
	local, err := filepath.Rel(w.current, w.disk().OSPath(path))
	if err != nil {
		local = w.disk().OSPath(path)
	}
	return strings.TrimPrefix(filepath.ToSlash(local), "./")
}

// SharedPath returns a path from Root as other programs are given it: as it is, or outside git as LocalPath.
func (w *workspace) SharedPath(path string) string {
	if w.repository != nil {
		return path
	}
	return w.LocalPath(path)
}
