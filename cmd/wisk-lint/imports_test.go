package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// layers are the packages from the bottom up, as docs/architecture.md lists them. A package imports only from lower layers.
var layers = [][]string{
	{"assets", "lint/parallel", "lint/safefile", "lint/suggest", "lint/schema/ecma", "cmd/wisk-lint/internal/collector"},
	{"lint/source"},
	{"lint/document", "lint/sql", "gitx", "lint/internal/match"},
	{"lint/schema", "lint/host"},
	{"lint/bundle"},
	{"lint", "lint/internal/cache", "lint/linttest"},
	{"lint/forge", "lint/internal/excerpt", "lint/ci", "lint/internal/strict"},
	{"lint/internal/config", "lint/internal/baseline", "lint/discover", "lint/report", "lint/editor"},
	{"lint/wisk"},
	{"lint/workflow", "lint/overview", "lint/internal/load"},
	{"lint/runner", "lint/internal/flood"},
	{"rules", "lint/internal/analyse", "lint/internal/settle", "lint/internal/stagetest"},
	{"lint/internal/compare", "lint/internal/locate", "lint/internal/gate", "lint/internal/approve", "lint/internal/review"},
	{"lint/internal/engine"},
	{"lint/internal/fix"},
	{"lint/session"},
	{"lint/setup", "lint/agent", "lint/lsp"},
	{"cmd/wisk-lint"},
}

// usersOfGit are the packages that may look into a repository. The stages see only snapshots.
var usersOfGit = []string{"lint/ci", "lint/session", "lint/setup"}

// only narrows that for the packages whose whole point is to see little.
var only = map[string][]string{
	"gitx":        {"lint/source", "lint/parallel"},
	"lint/report": {"lint", "lint/source"},
}

func TestImportsGoOneWay(t *testing.T) {
	t.Parallel()
	const module = "github.com/wisk-lint/wisk-lint/"
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	listing := linttest.NewDir(t).Sub(linttest.Root()).Must("go", "list", "-f", `{{.Name}} {{.ImportPath}} {{join .Imports " "}}`, "./...")
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		name := strings.TrimPrefix(words[1], module)
		if layerOf(name) < 0 || (words[0] == "main") != (name == "cmd/wisk-lint") {
			t.Errorf("%s is in no layer, or is a second program that pre-commit would build", name)
		}
		for _, imported := range words[2:] {
			own, isOwn := strings.CutPrefix(imported, module)
			switch {
			case strings.Contains(imported, "go-git") && name != "gitx",
				own == "gitx" && !slices.Contains(usersOfGit, name),
				own == "rules" && name != "cmd/wisk-lint",
				name == "rules" && slices.Contains([]string{"os", "os/exec", "net/http", "lint/report"}, own),
				isOwn && (layerOf(own) >= layerOf(name) || own == "lint/linttest" || only[name] != nil && !slices.Contains(only[name], own)):
				t.Errorf("%s must not import %s", name, imported)
			}
		}
	}
}
