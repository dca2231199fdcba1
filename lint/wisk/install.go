package wisk

import (
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// SpecPath returns where Wisk looks for the spec document of a type, given its .wisk folder.
func SpecPath(folder, recordType string) string {
	return source.Join(folder, "specs", schema.TypeSlug(recordType)+".md")
}

// IsInstalled reports whether a .wisk folder comes with Wisk's own spec documents, and so needs no `wisk init`.
func IsInstalled(files bundle.Tree, folder string) bool {
	return files.Is(SpecPath(folder, bundle.LoopRun), source.File)
}

// NeedsInit reports whether Wisk can use a bundle in a fresh clone only after `wisk init`.
func NeedsInit(b *bundle.Bundle) bool {
	return discover.IsConsumerRoot(b.Root) && !IsInstalled(b.Files, source.Parent(b.Root))
}
