package discover

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// siteSettings start the names of the files and folders that set up a generator of websites.
var siteSettings = []string{
	".eleventy.", ".vitepress", ".vuepress", "_config.yml", "_config.yaml", "astro.config.", "book.toml",
	"contentlayer.config.", "docusaurus.config.", "eleventy.config.", "gatsby-config.", "hugo.", "mkdocs.",
	"next.config.", "nuxt.config.", "archetypes",
}

// siteFolders are where those generators look for pages.
var siteFolders = []string{"blog", "content", "docs", "i18n", "pages", "posts", "source", "src", "versioned_docs"}

// layoutKeys are frontmatter keys that only a page of a website has.
var layoutKeys = []string{"layout", "linkTitle", "nav_order", "permalink", "sidebar_label", "sidebar_position"}

// isWebsite reports whether a folder is a website, or lies among its pages. There, `type` names a layout.
func (f *finder) isWebsite(dir string) bool {
	if isNamedOKF(dir) {
		return false
	}
	if f.hasSiteSettings(dir) {
		return true
	}
	for ; dir != ""; dir = source.Parent(dir) {
		if f.isSiteFolder(dir) {
			return true
		}
	}
	return false
}

func (f *finder) isSiteFolder(dir string) bool {
	name, parent := source.Base(dir), source.Parent(dir)
	if !slices.Contains(siteFolders, name) && !strings.HasPrefix(name, "_") {
		return false
	}
	// Hugo and Zola also take a config.toml, a name that is too common to count without their content folder.
	return f.hasSiteSettings(parent) || f.hasSiteSettings(dir) || name == "content" && f.has(parent, "config.toml")
}

func (f *finder) hasSiteSettings(dir string) bool {
	return slices.ContainsFunc(f.files.List(dir), func(entry source.Entry) bool {
		name := source.Base(entry.Path)
		return !strings.HasSuffix(name, ".md") &&
			slices.ContainsFunc(siteSettings, func(start string) bool { return strings.HasPrefix(name, start) })
	})
}
