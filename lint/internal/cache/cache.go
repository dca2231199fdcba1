// Package cache keeps what a check has read, for the next one.
//
// Each file is replaced whole, and is ignored unless its key and checksum match, so it may be deleted, cut short,
// read-only or shared by several runs at any time. A failure only costs time, so none is reported.
package cache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/safefile"
)

// maxFiles bounds the folder, whatever bundles come and go.
const maxFiles = 16

// signature starts every cache file. The folder may be a symlink to one that holds other files too.
const signature = "wisk-lint cache\n"

// nameBytes is how much of a hash names a cache file, in hexadecimal.
const nameBytes = 8

// Cache is a folder of cache files. The zero Cache holds nothing.
type Cache struct {
	dir string
	// maker is all that decides what is cached beside the files themselves: the program, and the rules that it runs.
	maker string
	// program is the path of the executable.
	program string
	// ReadFile reads a file whole. A process that ends soon may set source.MapFile.
	ReadFile func(path string) ([]byte, error)
}

// New returns the cache in a folder, for checks with some rules.
func New(dir string, ruleIDs []string) Cache {
	program, _ := os.Executable() // executable covers a failure
	return Cache{dir: dir, program: program, maker: executable() + strings.Join(ruleIDs, " "), ReadFile: os.ReadFile}
}

// Exists is false for the zero Cache.
func (c Cache) Exists() bool { return c.dir != "" }

// executable tells this program from any other build, whose rules may differ.
var executable = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return time.Now().String() // matches nothing
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
})

// path differs between programs, so that an editor's and a hook's do not keep replacing each other's files.
func (c Cache) path(name string) string {
	sum := sha256.Sum256([]byte(c.program + "\x00" + name))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:nameBytes]))
}

func (c Cache) header(key string) []byte {
	sum := sha256.Sum256([]byte(c.maker + "\x00" + key))
	return append([]byte(signature), sum[:]...)
}

// read returns the content of a file; nothing if it is damaged, or was written with another key.
func (c Cache) read(name, key string) *decoder {
	if !c.Exists() {
		return &decoder{}
	}
	header := c.header(key)
	if !startsWith(c.path(name), header) {
		return &decoder{}
	}
	data, _ := c.ReadFile(c.path(name))
	end := len(data) - crc32.Size
	if end < len(header) || !bytes.HasPrefix(data, header) {
		return &decoder{}
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return &decoder{}
	}
	return &decoder{rest: data[len(header):end]}
}

// startsWith spares reading a large file that has another key.
func startsWith(path string, prefix []byte) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(prefix))
	_, err = file.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, prefix)
}

// write replaces a file with what encode gives.
func (c Cache) write(name, key string, encode func(*encoder)) {
	if !c.Exists() || os.MkdirAll(c.dir, 0o777) != nil {
		return
	}
	_ = safefile.Stream(c.path(name), c.dir, func(file io.Writer) error {
		checksum := crc32.NewIEEE()
		e := &encoder{bufio.NewWriterSize(io.MultiWriter(file, checksum), 128<<10)}
		e.WriteString(string(c.header(key)))
		encode(e)
		if err := e.Flush(); err != nil {
			return err
		}
		_, err := file.Write(checksum.Sum(nil))
		return err
	})
	c.trim()
}

// trim deletes all but the newest cache files.
func (c Cache) trim() {
	entries, _ := os.ReadDir(c.dir)
	if len(entries) <= maxFiles {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && c.isCacheFile(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(len(files), maxFiles):] {
		_ = os.Remove(filepath.Join(c.dir, file.Name()))
	}
}

func (c Cache) isCacheFile(name string) bool {
	raw, err := hex.DecodeString(name)
	return err == nil && len(raw) == nameBytes && startsWith(filepath.Join(c.dir, name), []byte(signature))
}
