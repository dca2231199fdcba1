// Package match recognises findings that are known already, from an old side or a baseline, wherever their files went.
package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Finding is what is needed of a finding to recognise it.
type Finding struct {
	Identity, Path string
	// HasID is true if the identity includes a record's id, so that it is the same finding in any file.
	HasID bool
}

// Known is a finding that was there before.
type Known struct {
	Identity, Path string
	// Sketch returns the source.Sketch of its file as it was then.
	Sketch func() string
}

// Pairs says which findings were recognised, and which of the known ones were used for that.
type Pairs struct{ Matched, Used []bool }

// Match pairs findings with known ones, one to one: in the same file first, then in a file that was moved.
// files is the side of the findings. mayBeRenamed reports whether a path there can be a file's new name.
func Match(findings []Finding, known []Known, files *source.Snapshot, mayBeRenamed func(path string) bool) Pairs {
	m := &matcher{
		findings:     findings,
		known:        known,
		files:        files,
		mayBeRenamed: mayBeRenamed,
		sketch:       source.Sketches(files),
		Pairs:        Pairs{Matched: make([]bool, len(findings)), Used: make([]bool, len(known))},
	}
	m.byPath(func(path string) string { return path }, func(*Finding, *Known) bool { return true })
	m.bySketch(func(sketch string) []string { return []string{sketch} })
	m.byPath(source.Base, m.hasMoved)
	m.bySketch(strings.Fields)
	m.byPath(func(string) string { return "" }, m.hasMoved)
	return m.Pairs
}

type matcher struct {
	findings     []Finding
	known        []Known
	files        *source.Snapshot
	mayBeRenamed func(path string) bool
	sketch       func(path string) string
	Pairs
}

func (m *matcher) hasMoved(f *Finding, k *Known) bool {
	if f.HasID {
		return true
	}
	return m.isGone(k) && m.mayBeRenamed(f.Path) && source.Similar(m.sketch(f.Path), k.Sketch())
}

func (m *matcher) isGone(k *Known) bool { return !m.files.Is(k.Path, source.File) }

func (m *matcher) byPath(keyOf func(path string) string, fits func(*Finding, *Known) bool) {
	queues := m.enqueue(func(k *Known) []string { return []string{keyOf(k.Path)} })
	for i := range m.findings {
		if !m.Matched[i] {
			m.pair(i, queues, []string{keyOf(m.findings[i].Path)}, fits)
		}
	}
}

// bySketch pairs findings in files without an id, by what the files say.
func (m *matcher) bySketch(keysOf func(sketch string) []string) {
	queues := m.enqueue(func(k *Known) []string {
		if !m.isGone(k) {
			return nil
		}
		return keysOf(k.Sketch())
	})
	if len(queues) == 0 {
		return
	}
	for i, f := range m.findings {
		if !m.Matched[i] && !f.HasID && m.mayBeRenamed(f.Path) {
			m.pair(i, queues, keysOf(m.sketch(f.Path)), m.hasMoved)
		}
	}
}

// queues holds the indexes of unused known findings, by their identity and a key.
type queues map[[2]string][]int

// enqueue leaves out the identities that nothing is waiting for, since a key may be costly.
func (m *matcher) enqueue(keysOf func(*Known) []string) queues {
	wanted := map[string]bool{}
	for i, f := range m.findings {
		if !m.Matched[i] {
			wanted[f.Identity] = true
		}
	}
	waiting := queues{}
	for at := range m.known {
		k := &m.known[at]
		if m.Used[at] || !wanted[k.Identity] {
			continue
		}
		for _, key := range keysOf(k) {
			name := [2]string{k.Identity, key}
			waiting[name] = append(waiting[name], at)
		}
	}
	return waiting
}

// pair matches one finding with a known one that shares a key and fits. The rarest key says the most, and goes first.
func (m *matcher) pair(i int, waiting queues, keys []string, fits func(*Finding, *Known) bool) {
	f := &m.findings[i]
	slices.SortStableFunc(keys, func(a, b string) int {
		return cmp.Compare(len(waiting[[2]string{f.Identity, a}]), len(waiting[[2]string{f.Identity, b}]))
	})
	for _, key := range keys {
		name := [2]string{f.Identity, key}
		queue := waiting[name]
		for len(queue) > 0 && m.Used[queue[0]] {
			queue = queue[1:]
			waiting[name] = queue
		}
		// A key that many share says little, and trying them all would take quadratic time.
		const mostTried = 64
		for position, at := range queue[:min(len(queue), mostTried)] {
			if !m.Used[at] && fits(f, &m.known[at]) {
				m.Matched[i], m.Used[at] = true, true
				queue[0], queue[position] = at, queue[0] // so that it is dropped next time
				return
			}
		}
	}
}
