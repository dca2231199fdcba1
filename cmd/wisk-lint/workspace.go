package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/cache"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/rules"
)

// workspace is the folder that snapshots are taken of, and the paths of the command line within it.
type workspace struct {
	root, current string
	// repository is nil outside git.
	repository          *gitx.Repository
	paths, defaultRoots []string
	// isHook lets a repository without knowledge pass.
	isHook bool
}

func openWorkspace(arguments []string) (*workspace, error) {
	current, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	w := &workspace{current: resolved(current)}
	named := arguments
	if wiskPath := os.Getenv("WISK_PATH"); len(named) == 0 && wiskPath != "" {
		named = []string{wiskPath}
	}
	absolute := make([]string, len(named))
	for i, path := range named {
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.current, path)
		}
		absolute[i] = resolved(path)
	}
	start := append(slices.Clip(absolute), w.current)[0]
	if len(arguments) == 0 && isFile(filepath.Join(projectRoot(w.current, w.current), config.FileName)) {
		start = w.current // the config's bundles come before WISK_PATH
	}
	switch w.repository, err = gitx.Open(start); {
	case err == nil:
		w.root = w.repository.Root
	case errors.Is(err, gitx.ErrNotRepository):
		w.root = projectRoot(start, w.current)
		for _, path := range absolute {
			for !contains(w.root, path) && w.root != filepath.Dir(w.root) {
				w.root = filepath.Dir(w.root)
			}
		}
	default:
		return nil, err
	}
	for i, path := range absolute {
		relative, _ := filepath.Rel(w.root, path) // contains decides whether it is usable
		if !contains(w.root, path) && len(arguments) > 0 {
			return nil, fmt.Errorf("%s is outside the repository of %s; check it in a run of its own", named[i], named[0])
		} else if contains(w.root, path) {
			w.paths = append(w.paths, source.Join(filepath.ToSlash(relative)))
		}
	}
	if len(arguments) == 0 {
		w.paths, w.defaultRoots = nil, w.paths
	}
	w.narrow()
	return w, nil
}

func (w *workspace) narrow() {
	if w.repository != nil {
		// Logs and results are often ignored, and are checked only when they are named.
		w.repository.Named = slices.DeleteFunc(slices.Clone(w.paths), func(path string) bool { return bundle.IsMarkdown(path) || !isFile(w.disk().OSPath(path)) })
	} else if len(w.paths)+len(w.defaultRoots) == 0 && w.root != w.current && !isFile(filepath.Join(w.root, config.FileName)) {
		// The root is only there to hold the bundle; its other folders are nobody's project.
		here, _ := filepath.Rel(w.root, w.current) // it lies below the root
		w.paths = []string{filepath.ToSlash(here)}
	}
}

// resolved follows the symlinks of a path, as far as it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(resolved(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
}

func contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// projectRoot stands in for a repository's root outside git: the folder with the config, or else one that holds the whole bundle.
func projectRoot(path, current string) string {
	root := filepath.Dir(path)
	if contains(current, path) {
		root = current
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isFile(filepath.Join(dir, config.FileName)) {
			return dir
		}
		name := filepath.Base(dir)
		mayBeBundle := name == "knowledge" || name == ".wisk" || name == ".wikiskill" || isFile(filepath.Join(dir, "index.md")) || isFile(filepath.Join(dir, "SKILL.md"))
		if mayBeBundle && contains(dir, root) {
			root = filepath.Dir(dir)
		}
	}
	return root
}

func (w *workspace) close() {
	if w.repository != nil {
		w.repository.Close()
	}
}

func (w *workspace) disk() source.Disk { return source.Disk{Root: w.root} }

// git returns the repository, for something that cannot do without one.
func (w *workspace) git(what string) (*gitx.Repository, error) {
	if w.repository == nil {
		return nil, fmt.Errorf("%s needs a git repository, and %s is not in one", what, w.root)
	}
	return w.repository, nil
}

// worktree returns the sides for a whole check of the files on disk.
func (w *workspace) worktree() (*source.Sides, error) {
	if w.repository != nil {
		return w.repository.Whole("")
	}
	files := source.New(w.disk(), "")
	return &source.Sides{New: files, Disk: files}, nil
}

func (w *workspace) request(sides *source.Sides) (engine.Request, error) {
	request := engine.Request{Sides: sides, Rules: rules.All(), Paths: w.paths, DefaultRoots: w.defaultRoots, MayBeEmpty: w.isHook, Now: time.Now(), Progress: &engine.Progress{}}
	if w.repository != nil {
		request.Cache = cache.Cache{Dir: w.repository.CacheDir()}
	}
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil {
			return request, fmt.Errorf("SOURCE_DATE_EPOCH is %q, not a number of seconds", epoch)
		}
		request.Now = time.Unix(seconds, 0)
	}
	return request, nil
}

// localPath shows a path of a snapshot from the current folder.
func (w *workspace) localPath(path string) string {
	if w.root == w.current {
		return path
	}
	local, err := filepath.Rel(w.current, w.disk().OSPath(path))
	if err != nil {
		local = w.disk().OSPath(path)
	}
	return strings.TrimPrefix(filepath.ToSlash(local), "./")
}

// sharedPath shows a path of a snapshot to other programs.
func (w *workspace) sharedPath(path string) string {
	if w.repository != nil {
		return path
	}
	return w.localPath(path)
}
