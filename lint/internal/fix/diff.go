package fix

import (
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/report"
)

// DiffOptions say how a patch is written.
type DiffOptions struct {
	// Path returns the name that a file has in the patch.
	Path func(string) string
	// NewHash makes the hash by which the repository names its objects.
	NewHash func() hash.Hash
	// ForTerminal spells out control characters and log commands. Such a patch is to be read, and may not apply.
	ForTerminal bool
}

// Diff writes the fixes as a patch for `git apply`.
func Diff(to io.Writer, repairs engine.Repairs, options DiffOptions) error {
	patches := parallel.Map(slices.Sorted(maps.Keys(repairs)), func(path string) string {
		return filePatch(options.Path(path), repairs[path], options)
	})
	_, err := io.WriteString(to, strings.Join(patches, ""))
	return err
}

func filePatch(name string, repair engine.Repair, options DiffOptions) string {
	patch := udiff.Unified(label("a/"+name), label("b/"+name), repair.Before, repair.After)
	if options.ForTerminal {
		return printableLines(patch)
	}
	// A pipe may lead to git or to a CI log. Escaping a command would break the patch, but encoding it does not.
	if report.HasLogCommand(patch) {
		return binaryPatch(name, repair, options.NewHash)
	}
	return patch
}

func printableLines(text string) string {
	var printable strings.Builder
	for line := range strings.Lines(text) {
		printable.WriteString(report.Printable(strings.TrimRight(line, "\t\r\n")) + "\n")
	}
	return printable.String()
}

// label is a name on a "---" or "+++" line, where git ends one that holds a space with a tab.
func label(name string) string {
	if strings.Contains(name, " ") {
		return quoteName(name) + "\t"
	}
	return quoteName(name)
}

// quoteName writes a name as git does by default: in quotes, with C's escapes, unless it is printable ASCII.
// Unlike git, it also escapes the punctuation of a log command.
func quoteName(name string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	hasCommand := report.HasLogCommand(name)
	var escaped strings.Builder
	for _, b := range []byte(name) {
		switch at := strings.IndexByte(special, b); {
		case at >= 0:
			escaped.WriteString(`\` + letters[at:at+1])
		case b < ' ' || b > '~', hasCommand && (b == '[' || b == ':'):
			fmt.Fprintf(&escaped, `\%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	if escaped.Len() == len(name) {
		return name
	}
	return `"` + escaped.String() + `"`
}
