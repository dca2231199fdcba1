package discover_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestFindRoots(t *testing.T) {
	files := source.InMemory(stagetest.Texts{
		".wisk/knowledge/a.md":       stagetest.Note(""),
		"knowledge/a.md":             stagetest.Note(""),
		"marked/index.md":            stagetest.Index,
		"marked/part/index.md":       stagetest.Index,
		"marked/part/a.md":           stagetest.Note(""),
		"docs/guide.md":              "# Guide\n",
		"project/README.md":          "# Project\n",
		"project/knowledge/a.md":     stagetest.Note(""),
		"loose/untyped.md":           "# Untyped\n",
		"loose/knowledge/a.md":       stagetest.Note(""),
		"testdata/broken/index.md":   stagetest.Index,
		"node_modules/some/index.md": stagetest.Index,
	})
	for name, c := range map[string]struct {
		request discover.Request
		want    string
	}{
		"everything":          {discover.Request{}, ".wisk/knowledge knowledge marked"},
		"configured":          {discover.Request{Roots: []string{"docs"}}, "docs"},
		"a file of a bundle":  {discover.Request{Paths: []string{"marked/part/a.md"}}, "marked"},
		"named fixtures":      {discover.Request{Paths: []string{"testdata"}}, "testdata/broken"},
		"a project":           {discover.Request{Paths: []string{"project"}}, "project/knowledge"},
		"more than a project": {discover.Request{Paths: []string{"loose"}}, "loose"},
		"named and unmarked":  {discover.Request{Paths: []string{"docs"}}, "docs"},
	} {
		stagetest.Equal(t, name, strings.Join(discover.Find(files, c.request).Roots, " "), c.want)
	}
}

func TestASkillIsNoBundle(t *testing.T) {
	found := discover.Find(source.InMemory(stagetest.Texts{"skills/a/SKILL.md": "", "main.go": ""}), discover.Request{})
	stagetest.Equal(t, "bundles", len(found.Roots), 0)
	stagetest.Equal(t, "others", found.Others, []string{"skills/a/SKILL.md"})
}

func TestVersion(t *testing.T) {
	for index, want := range map[string]string{
		stagetest.Index: "0.2",
		"---\nokf_version: \"0.3\"\ntitle: \"open\n---\n": "0.3",
		"# About okf_version\n":                           "",
	} {
		stagetest.Equal(t, index, discover.Find(source.InMemory(stagetest.Texts{"index.md": index}), discover.Request{}).Version(""), want)
	}
}
