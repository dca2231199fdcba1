package gitx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// indexFile is a parsed index, as gitformat-index(5) describes it.
// go-git's decoder refuses skipHash, split and sparse indexes, and is slow on large ones.
type indexFile struct {
	entries []indexEntry
	// trees returns the ids of the folders that are unchanged since git last wrote them.
	trees func() map[string]string
	// shared is the id of the other half of a split index, and bitmaps says what this half does to it.
	shared  ID
	bitmaps string
}

type indexEntry struct {
	// Entry has kind Dir for a folder that a sparse index keeps folded; its path then ends in "/".
	source.Entry
	// seen is what git last saw of the file on disk.
	seen                      sighting
	stage                     uint8
	intentToAdd, skipWorktree bool
	assumeUnchanged           bool
	isSubmodule               bool
}

// sighting is a file's time of modification and size.
type sighting struct{ seconds, nanoseconds, size uint32 }

var errIndexDamaged = errors.New("it is damaged")

// cursor reads a binary string. Past its end it gives zeros, and remembers that.
type cursor struct {
	rest    string
	overrun bool
}

func (c *cursor) take(length int) string {
	if length < 0 || length > len(c.rest) {
		c.rest, c.overrun = "", true
		return ""
	}
	taken := c.rest[:length]
	c.rest = c.rest[length:]
	return taken
}

func (c *cursor) number(size int) int {
	value := 0
	for _, b := range []byte(c.take(size)) {
		value = value<<8 | int(b)
	}
	return value
}

func (c *cursor) until(end byte) string {
	taken := c.take(strings.IndexByte(c.rest, end))
	c.take(1)
	return taken
}

// offsetNumber reads git's variable-length integer.
func (c *cursor) offsetNumber() int {
	b := c.number(1)
	value := b & 0x7F
	for b&0x80 != 0 && value < 1<<24 {
		b = c.number(1)
		value = (value+1)<<7 | b&0x7F
	}
	return value
}

func parseIndex(data string, hashSize int) (*indexFile, error) {
	c := &cursor{rest: data[:max(len(data)-hashSize, 0)]}
	signature, version, count := c.take(4), c.number(4), c.number(4)
	const smallestEntry = 62
	if signature != "DIRC" || count < 0 || count > len(data)/smallestEntry {
		return nil, errIndexDamaged
	}
	if version < 2 || version > 4 {
		return nil, fmt.Errorf("its version, %d, is unknown", version)
	}
	file := &indexFile{entries: make([]indexEntry, count), trees: cachedTrees("", hashSize)}
	previous := ""
	for i := 0; i < count && !c.overrun; i++ {
		file.entries[i] = c.entry(version, hashSize, previous)
		previous = file.entries[i].Path
	}
	for c.rest != "" {
		name := c.take(4)
		extension := &cursor{rest: c.take(c.number(4))}
		switch {
		case c.overrun:
		case name == "TREE":
			file.trees = cachedTrees(extension.rest, hashSize)
		case name == "link":
			file.shared, file.bitmaps = ID(extension.take(hashSize)), extension.rest
		case name != "sdir" && (name[0] < 'A' || name[0] > 'Z'):
			return nil, fmt.Errorf("it needs the unknown extension %q", name)
		}
		c.overrun = c.overrun || extension.overrun
	}
	if c.overrun {
		return nil, errIndexDamaged
	}
	return file, nil
}

func (c *cursor) entry(version, hashSize int, previous string) (entry indexEntry) {
	const extendedFlag, skipWorktreeFlag, intentToAddFlag, longestCountedPath = 0x4000, 0x4000, 0x2000, 0xFFF
	const assumeUnchangedFlag = 0x8000
	start := len(c.rest)
	c.take(8) // the time of the last change of status
	entry.seen.seconds = uint32(c.number(4))
	entry.seen.nanoseconds = uint32(c.number(4))
	c.take(8) // device and inode
	mode := filemode.FileMode(c.number(4))
	entry.Kind = kindOf(mode)
	entry.isSubmodule = mode == filemode.Submodule
	entry.IsSymlink = mode == filemode.Symlink
	c.take(8) // owner
	entry.seen.size = uint32(c.number(4))
	entry.Hash = c.take(hashSize)
	flags := c.number(2)
	entry.stage = uint8(flags >> 12 & 3)
	entry.assumeUnchanged = flags&assumeUnchangedFlag != 0
	if flags&extendedFlag != 0 {
		extended := c.number(2)
		entry.skipWorktree, entry.intentToAdd = extended&skipWorktreeFlag != 0, extended&intentToAddFlag != 0
	}
	if version == 4 {
		kept := len(previous) - c.offsetNumber()
		c.overrun = c.overrun || kept < 0 || kept > longestCountedPath
		entry.Path = previous[:max(kept, 0)] + c.until(0)
		return entry
	}
	entry.Path = c.until(0)
	c.take(-(start - len(c.rest)) & 7)
	return entry
}

// cachedTrees reads that extension once it is needed. A damaged one says nothing, since it only saves work.
func cachedTrees(extension string, hashSize int) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		trees := map[string]string{}
		c := &cursor{rest: extension}
		c.readTrees(trees, hashSize)
		if c.overrun {
			return nil
		}
		return trees
	})
}

func (c *cursor) readTrees(trees map[string]string, hashSize int) {
	type folder struct {
		path     string
		children int
	}
	const deepest = 2048
	for stack := []folder{{children: 1}}; len(stack) > 0 && !c.overrun; {
		parent := &stack[len(stack)-1]
		if parent.children <= 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		parent.children--
		path := strings.TrimPrefix(parent.path+"/"+c.until(0), "/")
		valid := !strings.HasPrefix(c.until(' '), "-")
		children, err := strconv.Atoi(c.until('\n'))
		if valid {
			trees[path] = c.take(hashSize)
		}
		c.overrun = c.overrun || err != nil || len(stack) > deepest
		stack = append(stack, folder{path, children})
	}
}

// bitmap returns the set positions of an EWAH bitmap, which must lie below limit.
func (c *cursor) bitmap(limit int) (positions []int) {
	c.take(4) // the length in bits
	words := &cursor{rest: c.take(8 * c.number(4))}
	c.take(4) // the place of the last marker
	next := func() uint64 {
		return binary.BigEndian.Uint64([]byte(cmp.Or(words.take(8), "\x00\x00\x00\x00\x00\x00\x00\x00")))
	}
	for at := 0; words.rest != "" && at <= limit; {
		marker := next()
		run := int(min(marker>>1&(1<<32-1), uint64(limit)+1)) * 64
		for i := 0; marker&1 != 0 && i < run && at+i <= limit; i++ {
			positions = append(positions, at+i)
		}
		at += run
		for literals := marker >> 33; literals > 0 && !words.overrun; literals, at = literals-1, at+64 {
			for word := next(); word != 0; word &= word - 1 {
				positions = append(positions, at+bits.TrailingZeros64(word))
			}
		}
	}
	c.overrun = c.overrun || words.overrun || len(positions) > 0 && positions[len(positions)-1] >= limit
	if c.overrun {
		return nil
	}
	return positions
}

// isSorted reports whether the entries are in the order that every look-up relies on.
func (f *indexFile) isSorted() bool {
	for i := 1; i < len(f.entries); i++ {
		if f.entries[i].Path < f.entries[i-1].Path {
			return false
		}
	}
	return true
}

// join completes a split index with its shared half.
func (f *indexFile) join(shared *indexFile) error {
	var deleted, replaced []int
	c := &cursor{rest: f.bitmaps}
	if c.rest != "" {
		deleted, replaced = c.bitmap(len(shared.entries)), c.bitmap(len(shared.entries))
	}
	if c.overrun || len(replaced) > len(f.entries) {
		return errIndexDamaged
	}
	entries := shared.entries
	for i, at := range replaced {
		f.entries[i].Path = entries[at].Path
		entries[at] = f.entries[i]
	}
	for _, at := range deleted {
		entries[at].Path = ""
	}
	kept := slices.DeleteFunc(entries, func(e indexEntry) bool { return e.Path == "" })
	// An added entry overrides a shared one with its path and stage, so it has to sort first.
	entries = slices.Concat(f.entries[len(replaced):], kept)
	order := func(a, b indexEntry) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.stage, b.stage))
	}
	slices.SortStableFunc(entries, order)
	f.entries = slices.CompactFunc(entries, func(a, b indexEntry) bool { return order(a, b) == 0 })
	return nil
}
