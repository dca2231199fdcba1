package setup

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// pyproject is the lists of dependencies in a pyproject.toml. An item of a group may be a table, which names no
// package.
type pyproject struct {
	Project struct {
		Dependencies []any
		Extras       map[string][]any `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			Dev []any `toml:"dev-dependencies"`
		}
	}
}

// uvCommand returns the command that starts wisk-lint in a fresh clone of a Python project, if that depends on it.
func uvCommand(pyprojectText string) (command string, isDependency bool) {
	var p pyproject
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(pyprojectText, source.BOM)), &p) // uv could not read it either
	if namesWiskLint(slices.Concat(p.Project.Dependencies, p.Groups["dev"], p.Tool.UV.Dev)) {
		return "uv run --quiet wisk-lint", true
	}
	if group, found := firstWithWiskLint(p.Groups); found {
		return "uv run --quiet --group " + group + " wisk-lint", true
	}
	if extra, found := firstWithWiskLint(p.Project.Extras); found {
		return "uv run --quiet --extra " + extra + " wisk-lint", true
	}
	return "", false
}

func firstWithWiskLint(lists map[string][]any) (name string, found bool) {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if namesWiskLint(lists[name]) && source.IsShellWord(name) {
			return name, true
		}
	}
	return "", false
}

func namesWiskLint(requirements []any) bool {
	// Python takes "-", "_" and "." in a name for the same, in any letter case.
	pattern := regexp.MustCompile(`(?i)^\s*wisk[-_.]+lint($|[^\w.-])`)
	return slices.ContainsFunc(requirements, func(requirement any) bool {
		text, _ := requirement.(string)
		return pattern.MatchString(text)
	})
}
