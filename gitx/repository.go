// Package gitx makes snapshots of a git repository's commits, index and working tree.
//
// It reads with go-git's plumbing, and turns to the git program only for what that cannot read.
// go-git's porcelain is avoided: it refuses many ordinary repositories, and silently misreads others.
package gitx

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ErrNotRepository is returned by Open for a folder outside git.
var ErrNotRepository = errors.New("not in a git repository")

// Repository is safe for concurrent use.
type Repository struct {
	// Root is the top of the working tree.
	Root string
	// Named are files that the user asked for by name. The working tree has them even if git ignores them.
	Named []string
	// GitDir holds this working tree's HEAD and index; commonDir, what it shares with others.
	GitDir    string
	commonDir string
	indexFile string
	env       source.Env
	config    *config.Config
	// NewHash makes the hash by which the repository names its objects.
	NewHash func() hash.Hash
	// ReadFile reads the index. A process that ends soon may set source.MapFile.
	ReadFile func(path string) ([]byte, error)
	// BeforeFetch, if set, is called each time that commits are about to be fetched.
	// It gets the commit that is checked out, which may be read meanwhile.
	BeforeFetch func(checkedOut *source.Sides)

	objects objectReader
	refs    revisionResolver
	program *program

	blobFetcher blobFetcher
	hashers     sync.Pool

	index      func() (*index, error)
	attributes func() *attributes
	// checkout is where the copies of stored files are read from.
	checkout  source.Disk
	boundary  atomic.Pointer[map[ID]bool]
	listings  sync.Map // source.Entry of a folder to func() ([]source.Entry, error)
	commits   sync.Map // ID to *commit
	snapshots sync.Map // tree ID to *source.Snapshot
}

// Open finds the repository that holds a folder. The variables that git sets for a hook are honoured
// if that is also the repository of the current folder, from which their paths start.
func Open(dir, current string, env source.Env) (*Repository, error) {
	root, gitDir := discover(dir)
	currentRoot, currentGitDir := root, gitDir
	if current != dir {
		currentRoot, currentGitDir = discover(current)
	}
	ownsEnvironment := currentGitDir == gitDir
	if named := env.Get("GIT_DIR"); named != "" && ownsEnvironment {
		named = realPath(absolute(current, named))
		if workTree := env.Get("GIT_WORK_TREE"); workTree != "" {
			root, gitDir = realPath(absolute(current, workTree)), named
		} else if named != currentGitDir && isGitDir(named) {
			root, gitDir = realPath(current), named
		} else {
			root = currentRoot
		}
	}
	if gitDir == "" {
		return nil, ErrNotRepository
	}
	if !isGitDir(gitDir) {
		const help = "if this working tree was moved, run `git worktree repair`"
		return nil, fmt.Errorf("%s is not a git directory; %s", gitDir, help)
	}
	r := &Repository{Root: root, GitDir: gitDir, commonDir: gitDir, indexFile: filepath.Join(gitDir, "index"), env: env}
	if common := readLine(filepath.Join(gitDir, "commondir")); common != "" {
		r.commonDir = absolute(gitDir, common)
	}
	if named := env.Get("GIT_INDEX_FILE"); named != "" && ownsEnvironment {
		r.indexFile = absolute(root, named)
	}
	r.ReadFile = os.ReadFile
	r.index = sync.OnceValues(r.readIndex)
	r.attributes = sync.OnceValue(r.readAttributes)
	r.checkout = source.NewDisk(root)
	r.chooseBackends()
	return r, nil
}

func discover(dir string) (root, gitDir string) {
	for dir = realPath(dir); ; dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		if target, isLink := strings.CutPrefix(readLine(dotGit), "gitdir: "); isLink {
			return dir, realPath(absolute(dir, target))
		}
		if isGitDir(dotGit) {
			return dir, realPath(dotGit)
		}
		if isGitDir(dir) && exists(filepath.Join(dir, "objects")) && filepath.Base(dir) != ".git" {
			return dir, dir // bare
		}
		if dir == filepath.Dir(dir) {
			return "", ""
		}
	}
}

// harmlessExtensions change nothing about how objects and refs are read here.
var harmlessExtensions = []string{
	"noop", "noop-v1", "worktreeconfig", "relativeworktrees", "partialclone", "preciousobjects", "submodulepathconfig",
}

// chooseBackends does the format check that go-git's plumbing leaves out.
// Without it, reftable would look like an unborn HEAD.
func (r *Repository) chooseBackends() {
	r.program = &program{repository: r}
	r.objects = newNativeObjects(r)
	r.refs = nativeRefs{r}
	r.NewHash = sha1.New
	var err error
	r.config, err = readConfig(filepath.Join(r.commonDir, "config"))
	if err != nil {
		r.useProgram("has a config file that go-git cannot parse")
		if format, _ := r.program.run("rev-parse", "--show-object-format"); format == "sha256" {
			r.NewHash = sha256.New
		}
	}
	for _, extension := range r.config.Section("extensions").Options {
		name, value := strings.ToLower(extension.Key), strings.ToLower(extension.Value)
		switch {
		case slices.Contains(harmlessExtensions, name), value == "sha1", value == "files":
		case name == "refstorage":
			r.refs = r.program
			r.program.neededFor = "keeps its refs in " + value
		case name == "objectformat" && value == "sha256":
			r.useProgram("uses SHA-256")
			r.NewHash = sha256.New
		default:
			r.useProgram("uses extensions." + extension.Key)
		}
	}
}

// useProgram leaves objects and refs to the git program. The reason completes "this repository ...".
func (r *Repository) useProgram(reason string) {
	r.objects = r.program
	r.refs = r.program
	r.program.neededFor = reason
}

// readConfig always returns a config: an empty one for a missing file, and what was read so far for a broken one.
func readConfig(path string) (*config.Config, error) {
	parsed := config.New()
	text := strings.TrimPrefix(readText(path), source.BOM)
	return parsed, config.NewDecoder(strings.NewReader(text)).Decode(parsed)
}

// Refresh forgets what may have changed since it was read: the index, the attributes, the packs and the shallow
// boundary. Nothing else may use the repository meanwhile.
func (r *Repository) Refresh() {
	r.Close()
	r.index = sync.OnceValues(r.readIndex)
	r.boundary.Store(nil)
	r.attributes = sync.OnceValue(r.readAttributes)
	r.checkout = source.NewDisk(r.Root)
	r.listings.Clear()
	r.commits.Clear()
	r.snapshots.Clear()
}

// Close ends the git process, if one was started, and closes the packs.
func (r *Repository) Close() {
	r.objects.close()
	r.program.close()
}

// CacheDir is where results may be kept between runs.
func (r *Repository) CacheDir() string { return filepath.Join(r.GitDir, "wisk-lint") }

type hasher struct {
	hash.Hash
	memory [sha256.Size]byte
}

func (r *Repository) hashObject(kind, content string) string {
	h, isUsed := r.hashers.Get().(*hasher)
	if !isUsed {
		h = &hasher{Hash: r.NewHash()}
	}
	defer r.hashers.Put(h)
	header := append(append(h.memory[:0], kind...), ' ')
	header = append(strconv.AppendInt(header, int64(len(content)), 10), 0)
	h.Reset()
	h.Write(header)
	h.Write(unsafe.Slice(unsafe.StringData(content), len(content))) // a hash never writes to its input
	return string(h.Sum(h.memory[:0]))
}

func isGitDir(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	return has("HEAD") && (has("refs") || has("commondir"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func absolute(base, path string) string { return source.Absolute(base, path) }

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// readText returns the text of one of git's optional files; "" if there is none.
func readText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "" // opening a FIFO would wait for ever
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

func readLine(path string) string {
	line, _, _ := strings.Cut(readText(path), "\n")
	return strings.TrimSpace(line)
}

// readString reads a stream of known size into a string without a second copy.
func readString(from io.Reader, size int64) (string, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(from, data); err != nil {
		return "", err
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}
