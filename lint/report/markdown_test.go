package report_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
)

// reviewOf returns a review with a text in each place that a document fills.
func reviewOf(text string) *lint.Review {
	handoff := lint.HandoffNote{Title: text, Status: "archived", NextAction: text, Resolution: text}
	return &lint.Review{
		Runs: []lint.RunCard{{
			Task: text, Role: text, Status: "closed", Result: text, Summary: text,
			Goals:    []lint.GoalFate{{Goal: text, Status: text}},
			Checks:   []lint.CheckVerdict{{Procedure: text, Status: text, Result: text}},
			Evidence: []lint.Evidence{{Reference: "see " + text, Summary: text}},
			TookUp:   []lint.HandoffNote{handoff},
			Handoffs: []lint.HandoffNote{handoff},
		}},
		Lessons: []lint.Lesson{{
			Type: text, Title: text, Change: lint.Changed, Diff: []string{"+" + text},
			Fields: []lint.FieldChange{{Name: text, Old: text, New: text}},
		}},
	}
}

// Wherever a text stands in the summary, a reader sees that text, and the page has the same elements as with any other.
func TestMarkdownShowsTextAsText(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	tag, hostsOwn := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`@\w|#\d|:smile:|:\+1:`)
	render := func(text string) (source, page string) {
		at := lint.Location{Path: text}
		result := &lint.Result{Notices: []string{text}, Review: reviewOf(text), Diagnostics: []lint.Diagnostic{
			{Location: at, Rule: &lint.Rule{ID: "a/b"}, Severity: lint.Error, Message: text, Help: text, Related: []lint.Label{{Location: at, Message: text}}},
		}}
		var written, rendered strings.Builder
		if report.Markdown.Write(&written, result, &report.Options{Path: func(path string) string { return path }}) != nil || markdown.Convert([]byte(written.String()), &rendered) != nil {
			t.Fatal("cannot write to memory")
		}
		return written.String(), rendered.String()
	}
	_, harmless := render("x")
	pieces := append(strings.Split("\\ ` * _ __ [ ] ( ) ! | ~ $ < > & # : - . é 名 a 1 \n \r \x1b[2J \u202e", " "),
		" ", "<img src=x>", "&amp;", "[^1]", "](", "https://example.com", "www.example.com", "a@example.com", "@name", "#12", ":smile:", ":+1:", "::error::", "##[error]", "a_b")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		source, page := render(text)
		shown := html.UnescapeString(tag.ReplaceAllString(page, ""))
		beforeCode, _, _ := strings.Cut(page, "<pre>")
		outsideCode := html.UnescapeString(tag.ReplaceAllString(beforeCode, ""))
		if strings.Join(tag.FindAllString(page, -1), "") != strings.Join(tag.FindAllString(harmless, -1), "") || hostsOwn.MatchString(outsideCode) ||
			strings.Count(strings.ReplaceAll(shown, "\u2060", ""), report.Printable(text)) < 9 || strings.Contains(source, "##[") || strings.Contains(source, "\n::") {
			t.Fatalf("%q is written as\n%s\nand shown as\n%s", text, source, page)
		}
	}
}

func TestMarkdownShowsEveryFindingThatAwaitsApproval(t *testing.T) {
	for _, count := range []int{1, 50, 51, 200} {
		result := &lint.Result{}
		for i := range count {
			result.Diagnostics = append(result.Diagnostics, lint.Diagnostic{
				Rule: &lint.Rule{ID: "a/b"}, Severity: lint.Error, NeedsApproval: true, Message: fmt.Sprintf("(%d)", i),
			})
		}
		var written strings.Builder
		options := &report.Options{Path: func(path string) string { return path }}
		if err := report.Markdown.Write(&written, result, options); err != nil {
			t.Fatal(err)
		}
		for _, d := range result.Diagnostics {
			if !strings.Contains(written.String(), d.Message) {
				t.Fatalf("of %d findings, %s is not shown", count, d.Message)
			}
		}
	}
}
