package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// lessons describes the pairs that later agents read, with those that bind them most first.
func lessons(change *bundle.Change, pairs []bundle.Pair) []lint.Lesson {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair bundle.Pair) bool { return !isLesson(latest(pair)) })
	slices.SortFunc(pairs, func(a, b bundle.Pair) int {
		return cmp.Or(weight(latest(b))-weight(latest(a)), cmp.Compare(latest(a).Path, latest(b).Path))
	})
	described := parallel.Map(pairs, func(pair bundle.Pair) lint.Lesson { return lessonOf(change, pair) })
	return slices.DeleteFunc(described, func(lesson lint.Lesson) bool { return lesson.Change == "" })
}

// isLesson is false for what only records the past, and for indexes and logs.
func isLesson(r *bundle.Record) bool {
	if r.Definition == nil {
		return !bundle.IsReserved(r.Path)
	}
	return !r.IsComponent() && !r.Definition.Traits.Sealed && r.Type != bundle.LoopRun && r.Type != bundle.Handoff
}

// weight is highest for contracts and policies, then for skills, then for Wisk's other knowledge.
func weight(r *bundle.Record) int {
	switch {
	case r.Definition == nil:
		return 0
	case r.Type == bundle.AgentSkill:
		return 2
	case r.Definition.Cites():
		return 1
	default:
		return 3
	}
}

// lessonOf returns the zero Lesson for a document that was only written another way.
func lessonOf(change *bundle.Change, pair bundle.Pair) lint.Lesson {
	record := latest(pair)
	lesson := lint.Lesson{Entry: entryOf(record), Type: record.Type, Fields: []lint.FieldChange{}, Diff: []string{}}
	before, after := &document.Document{}, &document.Document{}
	if pair.Old != nil {
		before = change.Old.Read(pair.Old.Path)
	}
	if pair.New != nil {
		after = change.New.Read(pair.New.Path)
	}
	lesson.Title = cmp.Or(after.Front.Get("title").String(), before.Front.Get("title").String(), record.ID)

	switch {
	case pair.Old == nil:
		lesson.Change = lint.Added
	case pair.New == nil:
		lesson.Change = lint.Removed
		return lesson
	case bundle.ContentDigest(before) == bundle.ContentDigest(after):
		return lint.Lesson{}
	default:
		lesson.Change = lint.Changed
		lesson.Fields = changedFields(before.Front, after.Front)
	}
	if record.Type == bundle.AgentSkill {
		lesson.Diff = changedLines(before.Body(), after.Body())
	}
	return lesson
}

func changedFields(before, after *document.Value) []lint.FieldChange {
	fields := []lint.FieldChange{}
	if before == nil || after == nil {
		return fields // a side that does not parse has a finding
	}
	old := map[string]string{}
	for _, field := range before.Items {
		old[field.Key] = field.Canonical()
	}
	for _, field := range after.Items {
		if now := field.Canonical(); now != old[field.Key] {
			fields = append(fields, lint.FieldChange{Name: field.Key, Old: old[field.Key], New: now})
		}
		delete(old, field.Key)
	}
	for _, field := range before.Items {
		if old[field.Key] != "" {
			fields = append(fields, lint.FieldChange{Name: field.Key, Old: old[field.Key]})
		}
	}
	return fields
}

// changedLines returns a diff without context, blank lines or line ends.
func changedLines(before, after string) []string {
	before, after = withoutBlankLines(before), withoutBlankLines(after)
	lines := []string{}
	for _, edit := range udiff.Lines(before, after) {
		for line := range strings.Lines(before[edit.Start:edit.End]) {
			lines = append(lines, "-"+strings.TrimSuffix(line, "\n"))
		}
		for line := range strings.Lines(edit.New) {
			lines = append(lines, "+"+strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func withoutBlankLines(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}
