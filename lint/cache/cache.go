// Package cache keeps the facts of clean files between runs, by blob id.
//
// One file holds one bundle. It is replaced whole, and is ignored unless its key and checksum match, so it
// may be deleted, cut short, read-only or shared by several runs at any time.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
)

// maxFiles bounds the folder, whatever bundles come and go.
const maxFiles = 16

// signature starts every cache file. The folder may be a symlink to one that holds other files too.
const signature = "wisk-lint cache\n"

// nameBytes is how much of a hash names a cache file, in hexadecimal.
const nameBytes = 8

// Cache is a folder of cache files. With an empty Dir, it holds nothing.
type Cache struct{ Dir string }

// Entry is the facts of one file.
type Entry struct {
	Path, Hash string
	Facts      bundle.Facts
}

// build tells this executable from any other, whose rules may differ.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return time.Now().String() // matches nothing
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
})

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

func (c Cache) file(context *bundle.Context) (path string, key []byte) {
	name, sum := sha256.Sum256([]byte(context.Root)), sha256.Sum256([]byte(build()+context.Key()))
	return filepath.Join(c.Dir, hex.EncodeToString(name[:nameBytes])), append([]byte(signature), sum[:]...)
}

// Load returns the entries of a bundle in record order; none if they were made in another context or by another build.
func (c Cache) Load(context *bundle.Context) []Entry {
	if c.Dir == "" {
		return nil
	}
	path, key := c.file(context)
	if !startsWith(path, key) {
		return nil
	}
	data, _ := os.ReadFile(path)
	const countSize = 4
	end := len(data) - crc32.Size
	if end < len(key)+countSize || !bytes.HasPrefix(data, key) || crc32.Checksum(data[:end], castagnoli()) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	count, rest := int(binary.BigEndian.Uint32(data[len(key):])), data[len(key)+countSize:end]
	next := func() string {
		length, size := binary.Uvarint(rest)
		field := rest[size : size+int(length)]
		rest = rest[size+int(length):]
		return unsafe.String(unsafe.SliceData(field), len(field)) // data is never written again
	}
	entries := make([]Entry, count)
	for i := range entries {
		entries[i] = Entry{next(), next(), bundle.Facts(next())}
	}
	return entries
}

// startsWith spares reading a large file that is for another context.
func startsWith(path string, key []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(key))
	_, err = file.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, key)
}

// Store replaces the entries of a bundle. A failure only costs the next run time, so none is reported.
func (c Cache) Store(context *bundle.Context, records []*bundle.Record) {
	if c.Dir == "" || os.MkdirAll(c.Dir, 0o777) != nil {
		return
	}
	path, key := c.file(context)
	size := len(key) + 2*crc32.Size
	for _, r := range records {
		size += len(r.Path) + len(r.Hash) + len(r.Facts) + 2*binary.MaxVarintLen16
	}
	data := binary.BigEndian.AppendUint32(append(make([]byte, 0, size), key...), uint32(len(records)))
	for _, r := range records {
		for _, field := range []string{r.Path, r.Hash, string(r.Facts)} {
			data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
		}
	}
	data = binary.BigEndian.AppendUint32(data, crc32.Checksum(data, castagnoli()))
	// The checksum finds a file that a crash cut short.
	_ = safefile.Write(path, data, safefile.Options{Root: c.Dir, Disposable: true})
	c.trim()
}

// trim deletes all but the newest cache files.
func (c Cache) trim() {
	entries, _ := os.ReadDir(c.Dir)
	var files []os.FileInfo
	for _, entry := range entries {
		if !c.isCacheFile(entry) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(len(files), maxFiles):] {
		_ = os.Remove(filepath.Join(c.Dir, file.Name()))
	}
}

func (c Cache) isCacheFile(entry os.DirEntry) bool {
	name, err := hex.DecodeString(entry.Name())
	if err != nil || len(name) != nameBytes || !entry.Type().IsRegular() {
		return false
	}
	return startsWith(filepath.Join(c.Dir, entry.Name()), []byte(signature))
}
