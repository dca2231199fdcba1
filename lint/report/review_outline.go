package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
)

// These keep a review short. JSON has everything.
const (
	mostCards     = 5
	mostOtherRuns = 50
	mostParts     = 6
	mostLessons   = 20
	mostAwaiting  = 50
	mostDiffLines = 12
)

// approvalSections lists the findings that await approval, each with what it would hide.
func approvalSections(result *lint.Result, shown func(path string) string) []section {
	var items []item
	for _, d := range result.AwaitingApproval() {
		entry := item{line: findingLine(&d, shown)}
		for _, related := range d.Related[:min(len(d.Related), mostParts)] {
			detail := line{placeOf(&related.Location, shown), words(": " + related.Message)}
			entry.details = append(entry.details, detail)
		}
		items = append(items, entry)
	}
	if items == nil {
		return nil
	}
	return []section{{heading: line{words("Awaiting approval")}, items: atMost(mostAwaiting, items, "finding")}}
}

func findingLine(d *lint.Diagnostic, shown func(path string) string) line {
	return line{strong(d.Rule.ID), words(" at "), placeOf(&d.Location, shown), words(": " + d.Message)}
}

// reviewSections outlines what a change did.
func reviewSections(review *lint.Review) []section {
	if review == nil {
		return nil
	}
	return slices.Concat(runSections(review.Runs), lessonSections(review))
}

// runSections gives each run a card. Of many runs, only those that most need a look get one, and the others a line.
func runSections(runs []lint.RunCard) []section {
	if len(runs) == 0 {
		return nil
	}
	sections := []section{{heading: line{words(lint.Count(len(runs), "run") + tally(runs))}}}
	cards := len(runs)
	if len(runs) > mostCards {
		runs = slices.Clone(runs)
		slices.SortStableFunc(runs, func(a, b lint.RunCard) int { return concern(b) - concern(a) })
		cards = mostCards - 2
	}
	for _, run := range runs[:cards] {
		sections = append(sections, card(run))
	}
	var others []item
	for _, run := range runs[cards:] {
		others = append(others, runLine(run))
	}
	if others == nil {
		return sections
	}
	heading := line{words(lint.Count(len(others), "more run"))}
	return append(sections, section{heading, true, true, atMost(mostOtherRuns, others, "run")})
}

// tally counts several runs by their result.
func tally(runs []lint.RunCard) string {
	if len(runs) == 1 {
		return ""
	}
	var results []string
	counts := map[string]int{}
	for _, run := range runs {
		result := resultOf(run)
		if counts[result] == 0 {
			results = append(results, result)
		}
		counts[result]++
	}
	for i, result := range results {
		results[i] = fmt.Sprint(counts[result], " ", result)
	}
	return ": " + lint.List(results)
}

func resultOf(run lint.RunCard) string {
	const longest = 40
	if run.Status != "closed" {
		return "still open"
	}
	return clip(prose(cmp.Or(run.Result, "no outcome")).text, longest)
}

// concern is higher the more a run needs a look.
func concern(run lint.RunCard) int {
	switch {
	case slices.ContainsFunc(run.Goals, func(goal lint.GoalFate) bool { return goal.IsDropped }):
		return 4
	case run.Status != "closed":
		return 3
	case slices.ContainsFunc(run.Checks, didNotPass):
		return 2
	case run.WorkStatus != "complete":
		return 1
	default:
		return 0
	}
}

func didNotPass(check lint.CheckVerdict) bool { return check.Status != "pass" }

func runLine(run lint.RunCard) item {
	const longest = 100
	about := clip(prose(cmp.Or(run.Summary, run.Task, run.ID)).text, longest)
	result := resultOf(run)
	if slices.ContainsFunc(run.Checks, didNotPass) {
		result += ", a check did not pass"
	}
	return item{line: line{strong(result), words(": " + startOf(run)), words(about).to(run.Path)}}
}

func card(run lint.RunCard) section {
	opening := line{strong("Result"), words(": " + resultOf(run))}
	if run.Role != "" {
		opening = append(opening, words(", as "), prose(run.Role))
	}
	if run.Summary != "" {
		opening = append(opening, words(". "), prose(run.Summary))
	}
	items := slices.Concat(
		[]item{{line: opening}},
		itemsOf(run.TookUp, tookUpLine, "Handoff"),
		itemsOf(first(run.Goals, func(goal lint.GoalFate) bool { return goal.Status != "achieved" }), goalLine, "goal"),
		itemsOf(first(run.Checks, didNotPass), checkLine, "check"),
		itemsOf(run.Evidence, evidenceLine, "evidence record"),
		itemsOf(run.Handoffs, handoffLine, "Handoff"),
	)
	heading := line{words(startOf(run)), prose(cmp.Or(run.Task, run.ID)).to(run.Path)}
	return section{heading: heading, isCard: true, items: items}
}

// startOf tells runs apart, since those of an hourly agent all have the same task.
func startOf(run lint.RunCard) string {
	if run.Started.IsZero() {
		return ""
	}
	return run.Started.Format("2006-01-02 15:04") + " · "
}

// first moves the parts that pass a test to the front, so that they are the last to be cut off.
func first[T any](parts []T, test func(T) bool) []T {
	failing := slices.DeleteFunc(slices.Clone(parts), test)
	passing := slices.DeleteFunc(slices.Clone(parts), func(part T) bool { return !test(part) })
	return append(passing, failing...)
}

func itemsOf[T any](parts []T, lineOf func(T) line, noun string) []item {
	var items []item
	for _, part := range parts {
		items = append(items, item{line: lineOf(part)})
	}
	return atMost(mostParts, items, noun)
}

// label is the start of a card's line, as in "Goal achieved". It links to the record.
func label(kind, state, path string) phrase {
	const longest = 40
	return strong(clip(prose(kind+" "+state).text, longest)).to(path)
}

func goalLine(goal lint.GoalFate) line {
	fate := goal.Status
	switch {
	case goal.IsDropped:
		fate = "dropped"
	case goal.Status == "carried_forward":
		fate = "carried forward"
	}
	return line{label("Goal", fate, goal.Path), words(": "), prose(goal.Goal)}
}

func checkLine(check lint.CheckVerdict) line {
	verdict := check.Status
	if verdict == "pass" || verdict == "fail" {
		verdict += "ed"
	}
	return leadsTo(label("Check", verdict, check.Path), prose(check.Procedure), prose(check.Result))
}

// leadsTo is the line "label: from → to".
func leadsTo(label, from, to phrase) line { return line{label, words(": "), from, words(" → "), to} }

func evidenceLine(evidence lint.Evidence) line {
	reference := prose(evidence.Reference).to(evidence.Target)
	reference.isEvidence = true
	reference.number = evidence.Line
	reference.address = webAddress(evidence.Reference)
	return leadsTo(label("Evidence", "", evidence.Path), reference, prose(evidence.Summary))
}

func tookUpLine(handoff lint.HandoffNote) line {
	ending := words("not archived")
	if handoff.Status == "archived" {
		ending = prose(handoff.Resolution)
	}
	title := prose(cmp.Or(handoff.Title, handoff.ID))
	return leadsTo(label("Took up", "", handoff.Path), title, ending)
}

func handoffLine(handoff lint.HandoffNote) line {
	return line{label("Handed off", "", handoff.Path), words(": "), prose(handoff.NextAction)}
}

func lessonSections(review *lint.Review) []section {
	var shared, lessons []item
	for _, handoff := range review.SharedHandoffs {
		opening := strong("Handoff taken up by " + lint.Count(len(handoff.Runs), "run"))
		title := prose(cmp.Or(handoff.Title, handoff.ID)).to(handoff.Path)
		takers := prose("(" + lint.List(handoff.Runs) + ")")
		shared = append(shared, item{line: line{opening, words(": "), title, words(" "), takers}})
	}
	for _, lesson := range review.Lessons {
		lessons = append(lessons, lessonItem(lesson))
	}
	items := append(atMost(mostParts, shared, "shared Handoff"), atMost(mostLessons, lessons, "document")...)
	if items == nil {
		return nil
	}
	return []section{{heading: line{words("What later agents will do differently")}, items: items}}
}

func lessonItem(lesson lint.Lesson) item {
	title := prose(lesson.Title)
	if lesson.Change != lint.Removed {
		title = title.to(lesson.Path)
	}
	entry := item{line: line{label(cmp.Or(lesson.Type, "Document"), string(lesson.Change), ""), words(": "), title}}
	value := func(text string) phrase { return words(lint.Shorten(cmp.Or(text, "nothing"))) }
	for _, field := range lesson.Fields[:min(len(lesson.Fields), mostParts)] {
		entry.details = append(entry.details, leadsTo(prose(field.Name), value(field.Old), value(field.New)))
	}
	if more := len(lesson.Fields) - mostParts; more > 0 {
		entry.details = append(entry.details, line{words("and " + lint.Count(more, "more field"))})
	}
	const longestDiffLine = 160
	for _, changed := range lesson.Diff[:min(len(lesson.Diff), mostDiffLines)] {
		entry.diff = append(entry.diff, clip(changed, longestDiffLine))
	}
	if more := len(lesson.Diff) - mostDiffLines; more > 0 {
		entry.diff = append(entry.diff, "… and "+lint.Count(more, "more line"))
	}
	return entry
}
