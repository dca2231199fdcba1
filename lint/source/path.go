package source

import (
	"iter"
	"net/url"
	"path"
	"strings"
	"unsafe"
)

// Parent returns the folder of a path; "" at the root.
func Parent(name string) string {
	return name[:max(strings.LastIndexByte(name, '/'), 0)]
}

// Base returns the last element of a path.
func Base(name string) string {
	return name[strings.LastIndexByte(name, '/')+1:]
}

// Join joins and cleans paths, keeping "" for the root.
func Join(elements ...string) string {
	if joined := path.Join(elements...); joined != "." {
		return joined
	}
	return ""
}

// Child returns the path of a name in a folder. Unlike Join, it cleans nothing.
func Child(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// PathMemory holds a path that is needed only for a moment, as for a look-up. On the stack, it costs no allocation.
type PathMemory [256]byte

// Child is the function of that name. Its result holds until the memory is used again.
func (m *PathMemory) Child(dir, name string) string {
	if dir == "" {
		return name
	}
	path := append(append(append(m[:0], dir...), '/'), name...)
	return unsafe.String(&path[0], len(path))
}

// nextStep returns the start of a path, up to one element more than a folder that it lies in.
func nextStep(name, dir string) string {
	start := min(len(dir)+1, len(name))
	if length := strings.IndexByte(name[start:], '/'); length >= 0 {
		return name[:start+length]
	}
	return name
}

// Steps yields the folders on the way to a cleaned path, without the root, and then the path itself.
func Steps(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for step := ""; step != name; {
			step = nextStep(name, step)
			if !yield(step) {
				return
			}
		}
	}
}

// Within reports whether a path is the folder or lies below it.
func Within(name, dir string) bool {
	return dir == "" || strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// Relative returns a path without the folder that it lies in.
func Relative(name, dir string) string {
	if dir == "" {
		return name
	}
	return strings.TrimPrefix(name[len(dir):], "/")
}

// Escapes reports whether a cleaned path leaves the root.
func Escapes(name string) bool { return Within(name, "..") }

// ComparePaths orders paths element by element, which is Wisk's record order: a/x.md, a-b/x.md, a.md.
func ComparePaths(a, b string) int {
	shared := min(len(a), len(b))
	at := 0
	for at+16 <= shared && a[at:at+16] == b[at:at+16] {
		at += 16
	}
	for ; at < shared; at++ {
		switch {
		case a[at] == b[at]:
		case a[at] == '/' || b[at] != '/' && a[at] < b[at]:
			return -1
		default:
			return 1
		}
	}
	return len(a) - len(b)
}

// EscapePath returns a path as part of an address, in a form that is safe as the target of a Markdown link.
func EscapePath(name string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(name))
}
