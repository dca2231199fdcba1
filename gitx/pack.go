package gitx

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// pack reads the objects of one pack file with go-git's scanner. It is safe for concurrent use.
type pack struct {
	*packIndex
	indexFile, data *os.File

	mu sync.Mutex
	// bases holds, by offset, objects that others were found to be deltas of. baseBytes is their size.
	bases     map[int64]packed
	baseBytes int
}

// packed is an object of a pack. Its content is never written again.
type packed struct {
	kind    plumbing.ObjectType
	content []byte
}

func openPack(indexPath string) (_ *pack, err error) {
	p := &pack{bases: map[int64]packed{}}
	p.indexFile, err = os.Open(indexPath)
	if err == nil {
		p.packIndex, err = openPackIndex(p.indexFile)
	}
	if err == nil {
		p.data, err = os.Open(strings.TrimSuffix(indexPath, ".idx") + ".pack")
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *pack) close() {
	_ = p.indexFile.Close() // both were only read from
	_ = p.data.Close()
}

func (p *pack) object(id ID, limit int64) (packed, error) {
	offset, err := p.offsetOf(id)
	if err != nil {
		return packed{}, err
	}
	scanner := packfile.NewScanner(io.NewSectionReader(p.data, 0, math.MaxInt64))
	return p.objectAt(scanner, offset, limit, 0)
}

func (p *pack) objectAt(scanner *packfile.Scanner, offset, limit int64, depth int) (packed, error) {
	header, err := scanner.SeekObjectHeader(offset)
	if err != nil {
		return packed{}, err
	}
	if header.Length > limit {
		return packed{}, source.ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := scanner.NextObject(content); err != nil {
		return packed{}, err
	}
	if !header.Type.IsDelta() {
		return packed{header.Type, content.Bytes()}, nil
	}

	size, steps := splitDelta(content.Bytes())
	if size > uint64(limit) {
		return packed{}, source.ErrTooLarge
	}
	base, err := p.baseOf(scanner, header, depth)
	if err != nil {
		return packed{}, err
	}
	patched, err := applyDelta(base.content, steps, size)
	return packed{base.kind, patched}, err
}

// baseOf returns the object that a delta applies to. The versions of a file or folder share their bases, so it is kept.
func (p *pack) baseOf(scanner *packfile.Scanner, delta *packfile.ObjectHeader, depth int) (base packed, err error) {
	const deepest, mostBytes = 4096, 32 << 20
	if depth > deepest {
		return packed{}, errors.New("its deltas loop")
	}
	offset := delta.OffsetReference
	if delta.Type == plumbing.REFDeltaObject {
		offset, err = p.offsetOf(idOf(delta.Reference))
		if err != nil {
			return packed{}, err
		}
	}
	p.mu.Lock()
	base, isKept := p.bases[offset]
	p.mu.Unlock()
	if isKept {
		return base, nil
	}

	base, err = p.objectAt(scanner, offset, noLimit, depth+1)
	if err != nil {
		return packed{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.baseBytes > mostBytes {
		clear(p.bases)
		p.baseBytes = 0
	}
	p.bases[offset] = base
	p.baseBytes += len(base.content)
	return base, nil
}
