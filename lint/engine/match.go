package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// knownFinding is one that an old side or the baseline has.
type knownFinding struct {
	identity, path string
	sketch         func() string
}

// matcher pairs findings with known ones, one to one.
type matcher struct {
	findings      []tracked
	known         []knownFinding
	matched, used []bool
}

// match pairs findings with known ones: in the same file first, then in a file that was moved.
// mayBeRenamed reports whether a path can be the new name of a file without an id.
func match(findings []tracked, known []knownFinding, files *source.Snapshot, mayBeRenamed func(string) bool) (matched, used []bool) {
	m := &matcher{findings, known, make([]bool, len(findings)), make([]bool, len(known))}
	sketch := source.Sketches(files)
	always := func(*tracked, *knownFinding) bool { return true }
	moved := func(f *tracked, k *knownFinding) bool {
		return f.Subject != "" || !files.Is(k.path, source.File) && mayBeRenamed(f.Path) && source.Similar(sketch(f.Path), k.sketch())
	}
	byPath := func(keysOf func(path string) []string, fits func(*tracked, *knownFinding) bool) {
		m.pass(func(f *tracked) []string { return keysOf(f.Path) }, func(k *knownFinding) []string { return keysOf(k.path) }, fits)
	}
	bySketch := func(keysOf func(sketch string) []string) {
		m.pass(func(f *tracked) []string {
			if f.Subject != "" || !mayBeRenamed(f.Path) {
				return nil
			}
			return keysOf(sketch(f.Path))
		}, func(k *knownFinding) []string {
			if files.Is(k.path, source.File) {
				return nil
			}
			return keysOf(k.sketch())
		}, moved)
	}
	whole := func(text string) []string { return []string{text} }
	byPath(whole, always)
	bySketch(whole)
	byPath(func(path string) []string { return whole(source.Base(path)) }, moved)
	bySketch(strings.Fields)
	byPath(func(string) []string { return whole("") }, moved)
	return m.matched, m.used
}

// pass pairs each finding that is left with a known one that has its identity and one of its keys, and fits it.
func (m *matcher) pass(keysOf func(*tracked) []string, knownKeysOf func(*knownFinding) []string, fits func(*tracked, *knownFinding) bool) {
	wanted := map[string]bool{}
	for i := range m.findings {
		if !m.matched[i] {
			wanted[m.findings[i].identity] = true
		}
	}
	type key struct{ identity, text string }
	waiting := map[key][]int{}
	for at := range m.known {
		if k := &m.known[at]; !m.used[at] && wanted[k.identity] {
			for _, text := range knownKeysOf(k) {
				waiting[key{k.identity, text}] = append(waiting[key{k.identity, text}], at)
			}
		}
	}
	for i := 0; i < len(m.findings) && len(waiting) > 0; i++ {
		if m.matched[i] {
			continue
		}
		f := &m.findings[i]
		texts := keysOf(f)
		// The rarest key says the most.
		slices.SortStableFunc(texts, func(a, b string) int {
			return cmp.Compare(len(waiting[key{f.identity, a}]), len(waiting[key{f.identity, b}]))
		})
		for _, text := range texts {
			queue := waiting[key{f.identity, text}]
			for len(queue) > 0 && m.used[queue[0]] {
				queue = queue[1:]
			}
			waiting[key{f.identity, text}] = queue
			// A key that many share says little, and trying them all would take quadratic time.
			const mostTried = 64
			found := slices.IndexFunc(queue[:min(len(queue), mostTried)], func(at int) bool { return !m.used[at] && fits(f, &m.known[at]) })
			if found >= 0 {
				m.matched[i], m.used[queue[found]] = true, true
				queue[0], queue[found] = queue[found], queue[0]
				break
			}
		}
	}
}
