package source

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Sketch reduces a text to the few lowest hashes of its lines. An edited copy keeps most of them.
func Sketch(text string) string {
	const size = 8
	var hashes []uint16
	for line := range strings.Lines(strings.TrimPrefix(text, BOM)) {
		if line = strings.TrimSpace(line); line != "" && line != "---" {
			hashes = append(hashes, uint16(crc32.ChecksumIEEE([]byte(line))))
		}
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return strings.Trim(fmt.Sprintf("%04x", hashes[:min(len(hashes), size)]), "[]")
}

// Sketches returns a function that sketches each file of a snapshot once. It is not safe for concurrent use.
func Sketches(files *Snapshot) func(path string) string {
	known := map[string]string{}
	return func(path string) string {
		sketch, found := known[path]
		if !found {
			text, _ := files.ReadPath(path) // an unreadable file is like an empty one
			sketch = Sketch(text)
			known[path] = sketch
		}
		return sketch
	}
}

// Similar reports whether two sketches are likely to be of one file: more than half of the smaller one is shared.
func Similar(a, b string) bool {
	shared := 0
	for hash := range strings.FieldsSeq(a) {
		if strings.Contains(b, hash) {
			shared++
		}
	}
	return a == b || 2*shared > min(strings.Count(a, " "), strings.Count(b, " "))+1
}
