package source

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Patterns is a list of patterns in .gitignore syntax. The last one that matches decides.
type Patterns []pattern

type pattern struct {
	base, glob string
	// suffix is the literal end of the glob, which rules most paths out without a match.
	suffix                     string
	anchored, dirOnly, negated bool
}

var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// ParsePatterns reads the lines of an ignore file that lies in the folder base.
func ParsePatterns(base, text string) Patterns {
	var patterns Patterns
	for line := range strings.Lines(strings.TrimPrefix(text, BOM)) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		p := pattern{base: base}
		glob, p.negated = strings.CutPrefix(glob, "!")
		glob, p.dirOnly = strings.CutSuffix(glob, "/")
		p.anchored = strings.Contains(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // what is inside the folder, and not the folder
		}
		p.glob = literalBraces.Replace(strings.TrimPrefix(glob, "/"))
		p.suffix = p.glob[strings.LastIndexAny(p.glob, `*?]\/`)+1:]
		patterns = append(patterns, p)
	}
	return patterns
}

func (p *pattern) matches(name string, isDir bool) bool {
	if p.dirOnly && !isDir || !strings.HasSuffix(name, p.suffix) || name == p.base || !Within(name, p.base) {
		return false
	}
	if p.anchored {
		return doublestar.MatchUnvalidated(p.glob, Relative(name, p.base))
	}
	return doublestar.MatchUnvalidated(p.glob, Base(name))
}

// ExcludeBeyond reports whether there is an excluding pattern that the earlier list lacks.
func (ps Patterns) ExcludeBeyond(earlier Patterns) bool {
	return slices.ContainsFunc(ps, func(p pattern) bool { return !p.negated && !slices.Contains(earlier, p) })
}

// Ignores reports whether the patterns name this very entry, as git asks at each level of a walk.
func (ps Patterns) Ignores(name string, isDir bool) bool {
	for i := len(ps) - 1; i >= 0; i-- {
		if ps[i].matches(name, isDir) {
			return !ps[i].negated
		}
	}
	return false
}

// Covers reports whether the patterns name a path or a folder above it. Unlike in git, and as in
// .okfignore, a later "!" pattern brings back what lies in an excluded folder.
func (ps Patterns) Covers(name string, isDir bool) bool {
	for i := len(ps) - 1; i >= 0; i-- {
		for at := name; at != ""; at = Parent(at) {
			if ps[i].matches(at, isDir || at != name) {
				return !ps[i].negated
			}
		}
	}
	return false
}
