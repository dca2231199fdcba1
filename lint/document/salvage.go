package document

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

var looseField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t{]*["']?(\w+)["']?[ \t]*[:=][ \t]*["']?([^\s"',]+)`)
})

// Salvage returns the text fields of a file, or what look like its one-word fields if it does not parse,
// so that references to a broken record are not reported as well.
func (d *Document) Salvage() map[string]string {
	fields := map[string]string{}
	if d.Front != nil {
		for _, field := range d.Front.Items {
			fields[field.Key] = field.Text
		}
		return fields
	}
	const reach = 64 << 10
	head := strings.NewReplacer("\x00", "", "\r", "\n", source.BOM, "").Replace(d.Text[:min(len(d.Text), reach)])
	for _, match := range looseField().FindAllStringSubmatch(head, -1) {
		if fields[match[1]] == "" {
			fields[match[1]] = match[2]
		}
	}
	return fields
}

// SalvageField returns Canonical of one field, even if another keeps the frontmatter from being read.
// If the field cannot be read by itself either, it returns the lines that may be meant as it.
func (d *Document) SalvageField(key string) string {
	if d.Front != nil {
		return d.Front.Get(key).Canonical()
	}
	const item, quoted, keyless, blank = `[ \t]*- .*`, `[ \t]+["'].*`, `[ \t][^:\n]*`, `\r?`
	const laterLines = `(\n(` + item + `|` + quoted + `|` + keyless + `|` + blank + `)$)*`
	field := regexp.MustCompile(`(?m)^[ \t]*["']?` + regexp.QuoteMeta(key) + `\b.*` + laterLines)
	written := strings.Join(field.FindAllString(cmp.Or(d.FrontSpan.Of(d.Text), d.Text), -1), "\n")
	if alone, problem := ParseYAML(written); problem == nil && (written == "" || alone.Get(key) != nil) {
		return alone.Get(key).Canonical()
	}
	return written
}
