package bundle

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// PathSlot names one of OKF's path fields in a frontmatter. The zero PathSlot names none.
type PathSlot int

// The values of PathSlot. Each further entry of sources has the next one.
const (
	resourceSlot PathSlot = iota + 1
	computationSlot
	supersededSlot
	executorSlot
	attesterSlot
	firstSourceSlot
)

// slotKeys holds the key of each PathSlot.
var slotKeys = []string{"", "resource", "computation", "superseded_by", "executor", "attester", "sources"}

// In returns the slot's value in a frontmatter, or nil.
func (s PathSlot) In(front *document.Value) *document.Value {
	field := front.Get(slotKeys[min(s, firstSourceSlot)])
	if s < executorSlot {
		return field
	}
	if s < firstSourceSlot {
		return field.Get("resource")
	}
	if entries, at := field.Each(), int(s-firstSourceSlot); at < len(entries) {
		return entries[at].Get("resource")
	}
	return nil
}

func (s PathSlot) mayHoldProse() bool { return s <= computationSlot || s >= firstSourceSlot }

// PathFields yields OKF's path fields that name a path, and not a URL or a scope in prose.
func PathFields(front *document.Value) iter.Seq2[PathSlot, *document.Value] {
	return func(yield func(PathSlot, *document.Value) bool) {
		for i := 0; front != nil && i < len(front.Items); i++ {
			first, end := slotsOf(&front.Items[i])
			for slot := first; slot < end; slot++ {
				value := slot.In(front)
				isPath := IsLocal(value.String()) && (!slot.mayHoldProse() || looksLikePath(value.String()))
				if isPath && !yield(slot, value) {
					return
				}
			}
		}
	}
}

// slotsOf returns the range of slots that a field of the frontmatter holds.
func slotsOf(field *document.Value) (first, end PathSlot) {
	first = PathSlot(slices.Index(slotKeys, field.Key))
	switch {
	case first < resourceSlot:
		return 0, 0
	case first < firstSourceSlot:
		return first, first + 1
	default:
		return first, first + PathSlot(len(field.Each()))
	}
}

// looksLikePath takes one word for a path if it starts as one, names Markdown, or has a folder and an extension.
func looksLikePath(text string) bool {
	if text == "" || strings.ContainsAny(text, " \t\n\f\r") {
		return false
	}
	folder, rest, hasFolder := strings.Cut(text, "/")
	if hasFolder && (folder == "" || folder == "." || folder == "..") {
		return true
	}
	if afterFirst := text[1:]; strings.HasSuffix(afterFirst, ".md") || strings.Contains(afterFirst, ".md#") {
		return true
	}
	return hasFolder && !strings.Contains(folder, ".") && extension().MatchString(path.Ext(rest))
}

var extension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.[A-Za-z]\w{0,4}$`) })
