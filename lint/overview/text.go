package overview

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/report"
)

type lines struct{ *bufio.Writer }

func (l lines) printf(format string, arguments ...any) {
	text := fmt.Sprintf(format, arguments...)
	content := strings.TrimLeft(text, " ")
	fmt.Fprintln(l, text[:len(text)-len(content)]+report.LineStart(content))
}

func oneLine(text string) string { return lint.Shorten(strings.Join(strings.Fields(text), " ")) }

func age(since string, days int) string {
	if since == "" {
		return "age unknown"
	}
	return "since " + since[:len(time.DateOnly)] + ", " + lint.Count(days, "day")
}

// WriteText writes the status for a person.
func (s *Status) WriteText(to io.Writer) error {
	w := lines{bufio.NewWriter(to)}
	for _, run := range s.OpenRuns {
		w.printf("Open run %s (%s)", run.ID, age(run.Since, run.AgeDays))
		w.printf("  title:   %s", oneLine(run.Title))
		if run.ResumedHandoff != "" {
			w.printf("  resumed: %s", run.ResumedHandoff)
		}
		for _, need := range run.Needs {
			w.printf("  needs:   %s", need.Message)
			if need.Command != "" {
				w.printf("           %s", need.Command)
			}
		}
		w.printf("")
	}
	if len(s.OpenRuns) > 0 {
		w.printf("Fill in the words in capitals. Put pass, achieved or complete in a command only where that is true.")
	}
	if len(s.NextStartResumes) > 0 {
		resumed := lint.Choices(s.NextStartResumes)
		w.printf("The next `wisk start` without a task resumes %s, and starts no new work.", resumed)
	}
	if len(s.OpenRuns) > 0 {
		w.printf("")
	}
	for _, handoff := range s.ActiveHandoffs {
		w.printf("Active Handoff %s (%s)", handoff.ID, age(handoff.Since, handoff.AgeDays))
		w.printf("  title:   %s", oneLine(handoff.Title))
		w.printf("  left by: %s", handoff.CreatedByRun)
		for _, goal := range handoff.Goals {
			name := goal.ID[strings.LastIndexByte(goal.ID, '/')+1:]
			w.printf("  goal:    %s (%s) %s", name, goal.Status, oneLine(goal.Goal))
		}
		w.printf("  next:    %s", oneLine(handoff.NextAction))
		if len(handoff.ResumedBy) > 0 {
			w.printf("  resumed: by %s, and not archived", lint.Count(len(handoff.ResumedBy), "run"))
		}
		w.printf("")
	}
	for _, goal := range s.DroppedGoals {
		w.printf("Dropped goal %s (%s)", goal.ID, goal.Status)
		w.printf("  goal:    %s", oneLine(goal.Goal))
		w.printf("  left by: %s", goal.Run)
		w.printf("")
	}
	for _, chain := range s.Chains {
		const mostShown = 6
		shown := chain.Handoffs
		if len(shown) > mostShown {
			shown = append([]string{shown[0], "…"}, shown[len(shown)-mostShown+2:]...)
		}
		w.printf("Work carried through %d Handoffs (%s)", chain.Length, age(chain.Since, chain.AgeDays))
		w.printf("  %s", strings.Join(shown, " -> "))
		w.printf("")
	}
	w.printf("%s, %s, %s.", lint.Count(len(s.OpenRuns), "open run"),
		lint.Count(len(s.ActiveHandoffs), "active Handoff"), lint.Count(len(s.DroppedGoals), "dropped goal"))
	if len(s.Unreadable) > 0 {
		w.printf("%s could not be read, and may hide more; run `wisk-lint`.", lint.Count(len(s.Unreadable), "file"))
	}
	return w.Flush()
}

func (n Node) String() string {
	if n.Status == "" {
		return n.ID + " (" + n.Type + ")"
	}
	return n.ID + " (" + n.Type + ", " + n.Status + ")"
}

// WriteText writes the trace as two trees.
func (t *Trace) WriteText(to io.Writer) error {
	w := lines{bufio.NewWriter(to)}
	w.printf("%s", t.Record)
	if len(t.Parts) > 0 {
		w.printf("")
		w.printf("Holds:")
	}
	for _, part := range t.Parts {
		w.printf("  %s", part.Node)
		w.printf("    %s", oneLine(part.Text))
	}
	w.tree("Rests on", t.RestsOn)
	w.tree("Supports", t.Supports)
	return w.Flush()
}

func (l lines) tree(title string, steps []Step) {
	l.printf("")
	if len(steps) == 0 {
		l.printf("%s nothing.", title)
		return
	}
	l.printf("%s:", title)
	// Deeper steps are numbered, not indented, or a long chain would fill the screen with spaces.
	const deepestDrawn = 12
	isLast, hasLater := make([]bool, len(steps)), map[int]bool{}
	for i := len(steps) - 1; i >= 0; i-- {
		depth := steps[i].Depth
		isLast[i], hasLater[depth], hasLater[depth+1] = !hasLater[depth], true, false
	}
	var rails [deepestDrawn + 1]string
	for i, step := range steps {
		branch, rail, again := "├─ ", "│  ", ""
		if isLast[i] {
			branch, rail = "└─ ", "   "
		}
		indent := rails[min(step.Depth-1, deepestDrawn)]
		if step.Depth > deepestDrawn {
			branch = fmt.Sprintf("[%d] ", step.Depth)
		} else {
			rails[step.Depth] = indent + rail
		}
		if step.Repeated {
			again = ", see above"
		}
		l.printf("%s%s%s %s%s", indent, branch, step.Relation, step.Node, again)
	}
}

// WriteMermaid writes the trace as a flowchart in which each arrow points at what a record rests on.
func (t *Trace) WriteMermaid(to io.Writer) error {
	w := lines{bufio.NewWriter(to)}
	w.printf("flowchart BT")
	w.printf(`  n0["%s"]`, mermaidText(t.Record.String()))
	numbers := map[*bundle.Record]int{}
	for i, steps := range [][]Step{t.RestsOn, t.Supports} {
		for _, step := range steps {
			if step.Depth == 1 {
				numbers[step.from] = 0
			}
			if _, drawn := numbers[step.to]; !drawn {
				numbers[step.to] = len(numbers)
				w.printf(`  n%d["%s"]`, numbers[step.to], mermaidText(step.String()))
			}
			if i == 0 {
				w.printf("  n%d -->|%s| n%d", numbers[step.from], step.Relation, numbers[step.to])
			} else {
				w.printf("  n%d -->|%s| n%d", numbers[step.to], step.forwards, numbers[step.from])
			}
		}
	}
	w.printf("  style n0 stroke-width:3px")
	return w.Flush()
}

// mermaidText writes everything but letters, digits and a few harmless marks as entity codes.
func mermaidText(text string) string {
	var safe strings.Builder
	for _, r := range report.Printable(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /-_.,()", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
