package locate

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/excerpt"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// fileName is a path, on the new side unless the file is gone from that.
type fileName struct {
	path string
	gone bool
}

// task is one place to find in a file: that of a finding, or one of its related places.
type task struct{ finding, related int }

const ownPlace = -1

// Places holds where some places are in one file.
type Places map[spot]lint.Location

// spot is all of a lint.Place that its position in a file depends on.
type spot struct {
	key     string
	item    int
	slot    bundle.PathSlot
	span    source.Span
	hasSpan bool
}

func spotOf(place lint.Place) spot {
	if place.Span != nil {
		return spot{span: *place.Span, hasSpan: true}
	}
	return spot{key: place.Key, item: place.Item, slot: place.Slot}
}

// file is one reported file. It is read only for a fix, or for a place that is not known.
type file struct {
	fileName
	tasks []task

	// textToFix and found are its parts of Located.Texts and Located.Places.
	textToFix *string
	found     Places

	from    *source.Snapshot
	known   Places
	opened  *excerpt.File
	scratch *document.Scratch
}

// locate fills in the parts of the diagnostics that its tasks are about.
func (f *file) locate(findings []settle.Finding, diagnostics []lint.Diagnostic, request Request) error {
	f.from = request.Sides.New
	if f.gone {
		f.from = request.Sides.Published
	} else if request.Known != nil {
		f.known, f.found = request.Known(f.path), Places{}
	}
	defer f.close()
	for _, t := range f.tasks {
		finding, d := findings[t.finding], &diagnostics[t.finding]
		if t.related != ownPlace {
			related := finding.Related[t.related]
			d.Related[t.related] = lint.Label{Location: f.location(related.Place), Message: related.Message}
			continue
		}
		d.Location = f.location(finding.Place)
		if finding.Fix == nil {
			continue
		}
		pass := lint.Pass{Rule: finding.Rule} // a fix is the rule's own code
		if err := pass.Run(f.path, func() { d.Fix = f.open().Fix(finding.Finding) }); err != nil {
			return err
		}
		if d.Fix != nil && request.WithTexts && f.textToFix == nil {
			f.textToFix = new(f.scratch.Keep(f.opened.Text))
		}
	}
	return nil
}

func (f *file) location(place lint.Place) lint.Location {
	location, isKnown := f.known[spotOf(place)]
	if !isKnown {
		location = f.open().Location(place)
	}
	if f.found != nil {
		f.found[spotOf(place)] = location
	}
	return location
}

func (f *file) open() *excerpt.File {
	if f.opened == nil {
		f.scratch = document.Borrow()
		text, _ := f.from.ReadPathInto(&f.scratch.Buffer, f.path) // the place in an unreadable file is its start
		f.opened = excerpt.OfText(text, f.scratch)
	}
	return f.opened
}

func (f *file) close() {
	if f.opened != nil {
		f.scratch.Return()
		f.opened, f.scratch = nil, nil
	}
}
