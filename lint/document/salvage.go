package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

var looseField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t{]*["']?(\w+)["']?[ \t]*[:=][ \t]*["']?([^\s"',]+)`)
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
	// Line by line, the pattern fails at once on prose.
	for line := range strings.Lines(head) {
		if match := looseField().FindStringSubmatch(line); match != nil && fields[match[1]] == "" {
			fields[match[1]] = match[2]
		}
	}
	return fields
}

// SalvageWords returns the key and the words of one field, sorted, even if its YAML cannot be read. They stay the same
// when quotes or brackets are put right.
func (d *Document) SalvageWords(key string) []string {
	var words []string
	if field := d.Front.Get(key); field != nil {
		words = append(words, key)
		for _, item := range field.Each() {
			words = append(words, wordsOf(item.Text)...)
		}
	}
	if d.Front == nil {
		words = salvageWords(cmp.Or(d.FrontSpan.Of(d.Text), d.Text), key)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func salvageWords(text, key string) (words []string) {
	const item, quoted, keyless, comment, blank = `[ \t]*- .*`, `[ \t]+["'].*`, `[ \t][^:\n]*`, `[ \t]*#.*`, `\r?`
	const laterLines = `(?:\n(?:` + item + `|` + quoted + `|` + keyless + `|` + comment + `|` + blank + `)$)*`
	name := regexp.QuoteMeta(key)
	start := `^(?:[ \t]*["']?` + name + `["']?[ \t]*[:=]|` + name + `\b)` // its colon may be what is missing
	for _, match := range regexp.MustCompile(`(?m)`+start+`(.*`+laterLines+`)`).FindAllStringSubmatch(text, -1) {
		words = append(words, key)
		for line := range strings.Lines(match[1]) {
			value, _, _ := strings.Cut(" "+line, " #")
			words = append(words, wordsOf(value)...)
		}
	}
	return words
}

func wordsOf(value string) []string {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'[],", r) })
	return slices.DeleteFunc(words, func(word string) bool { return word == "-" })
}
