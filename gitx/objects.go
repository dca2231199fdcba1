package gitx

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ID is a raw object id.
type ID string

func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// Short returns the abbreviated id.
func (id ID) Short() string { return id.String()[:min(12, 2*len(id))] }

// parseID reads the hex form of an id of size bytes.
func parseID(text string, size int) (ID, bool) {
	raw, err := hex.DecodeString(text)
	return ID(raw), err == nil && len(raw) == size
}

func (r *Repository) parseID(text string) (ID, bool) { return parseID(text, r.NewHash().Size()) }

// damaged is the error for a commit, tag or tree that matches its id, and cannot be decoded.
func damaged(kind string, id ID, cause error) error {
	return fmt.Errorf("the %s %s is damaged (%w); run `git fsck`", kind, id.Short(), cause)
}

// ErrMissingObject is wrapped by the error for an object that the repository does not have.
var ErrMissingObject = errors.New("missing")

type objectReader interface {
	// object returns source.ErrTooLarge for an object over limit.
	object(id ID, limit int64) (kind, content string, err error)
	// findPacks makes what a fetch has added readable.
	findPacks()
	close()
}

// read returns an object, checked against its id.
func (r *Repository) read(id ID, limit int64) (kind, content string, err error) {
	kind, content, err = r.objects.object(id, limit)
	if err != nil && !errors.Is(err, source.ErrTooLarge) && r.objects != objectReader(r.program) {
		// git can fetch what a partial clone lacks, and reads stores that go-git does not know of.
		gitKind, gitContent, gitErr := r.program.object(id, limit)
		if gitErr == nil || errors.Is(gitErr, source.ErrTooLarge) {
			kind, content, err = gitKind, gitContent, gitErr
		} else if r.isPartialClone() && errors.Is(gitErr, errNoGit) {
			const lacking = "this partial clone lacks the object %s, and fetching it %w"
			return "", "", fmt.Errorf(lacking, id.Short(), errNoGit)
		}
	}
	if err == nil && ID(r.hashObject(kind, content)) != id {
		err = errors.New("its content does not match its id")
	}
	switch {
	case err == nil || errors.Is(err, source.ErrTooLarge) || errors.Is(err, errNoGit):
		return kind, content, err
	case errors.Is(err, ErrMissingObject) && len(r.shallow()) > 0:
		return "", "", fmt.Errorf("the object %s is %w from this shallow clone; %s", id.Short(), err, deepen)
	case errors.Is(err, ErrMissingObject):
		const help = "run `git fetch`, then `git fsck` if that does not bring it"
		return "", "", fmt.Errorf("the object %s is %w; %s", id.Short(), err, help)
	default:
		const help = "run `git fsck`, and restore it from another clone"
		return "", "", fmt.Errorf("the object %s is damaged (%w); %s", id.Short(), err, help)
	}
}

const (
	deepen  = "run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout"
	noLimit = math.MaxInt32
)

func (r *Repository) readAs(wanted string, id ID, limit int64) (string, error) {
	kind, content, err := r.read(id, limit)
	if err == nil && kind != wanted {
		err = fmt.Errorf("the object %s is a %s, not a %s", id.Short(), kind, wanted)
	}
	return content, err
}
