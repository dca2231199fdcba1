package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Reads is what some work asked of a snapshot, with the answers. If another snapshot gives the same answers, the same
// work would come out the same there. It is safe for concurrent use. A nil Reads notes nothing.
type Reads struct {
	// own is the folder whose listings are not noted, since its links ask for them very often.
	// Whoever relies on the reads compares that folder whole.
	own     string
	answers sync.Map // question to Read
}

// Read is one question to a snapshot, and its answer.
type Read struct {
	Ask    byte
	Path   string
	Answer string
	// Hash is that of a file whose text was asked for, if it is known. It spares reading the file again.
	Hash string
}

type question struct {
	ask  byte
	path string
}

const (
	askKind = 'k'
	askList = 'l'
	askText = 't'
)

// Recording returns a view of the snapshot, and what that is asked. Within own, only the texts of files are noted.
func (s *Snapshot) Recording(own string) (*Snapshot, *Reads) {
	reads := &Reads{own: own}
	return &Snapshot{tree: s.tree, reads: reads}, reads
}

func (r *Reads) note(t *tree, q question) {
	if r == nil || Within(q.path, r.own) {
		return
	}
	if _, isKnown := r.answers.Load(q); !isKnown {
		r.answers.Store(q, Read{Ask: q.ask, Path: q.path, Answer: t.answer(q)})
	}
}

func (r *Reads) noteText(file Entry, text string, err error) {
	if r != nil {
		r.answers.Store(question{askText, file.Path}, Read{askText, file.Path, textAnswer(text, err), file.Hash})
	}
}

// Add notes the reads of earlier work whose result is used again. The snapshot has to agree with them.
func (r *Reads) Add(earlier *Reads) {
	if r == nil {
		return
	}
	for q, read := range earlier.answers.Range {
		r.answers.LoadOrStore(q, read)
	}
}

// All returns the reads, sorted.
func (r *Reads) All() []Read {
	var reads []Read
	for _, read := range r.answers.Range {
		reads = append(reads, read.(Read))
	}
	slices.SortFunc(reads, func(a, b Read) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Ask, b.Ask))
	})
	return reads
}

// Agrees reports whether the snapshot gives the same answers.
func (s *Snapshot) Agrees(reads []Read) bool {
	for _, read := range reads {
		if entry, _ := s.find(read.Path); read.Hash != "" && read.Hash == entry.Hash {
			continue
		}
		if s.answer(question{read.Ask, read.Path}) != read.Answer {
			return false
		}
	}
	return true
}

func (t *tree) answer(q question) string {
	entry, exists := t.find(q.path)
	switch {
	case !exists:
		return ""
	case q.ask == askList:
		var names strings.Builder
		for _, child := range t.list(q.path).entries {
			fmt.Fprintf(&names, "%d%t%s\x00", child.Kind, child.IsIgnored, child.Path)
		}
		return digest(names.String())
	case q.ask == askText && entry.Kind == File:
		content, err := t.read(entry, MaxFileSize, nil)
		return textAnswer(content.Text, err)
	default:
		return fmt.Sprint(entry.Kind, entry.IsIgnored)
	}
}

func textAnswer(text string, err error) string {
	if err != nil {
		return err.Error()
	}
	return digest(text)
}

func digest(text string) string {
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text))) // which only reads them
	return string(sum[:16])
}

// SameNames reports whether two snapshots have the same files and folders below a folder, whatever their texts.
func SameNames(a, b *Snapshot, dir string) bool {
	return slices.EqualFunc(a.list(dir).entries, b.list(dir).entries, func(x, y Entry) bool {
		if x.Path != y.Path || x.Kind != y.Kind || x.IsIgnored != y.IsIgnored {
			return false
		}
		return x.Kind != Dir || x.Hash != "" && x.Hash == y.Hash || SameNames(a, b, x.Path)
	})
}
