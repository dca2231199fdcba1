// Package locate is the last stage of a check. It turns keys into positions and fixes into edits, and reads the
// reported files once more where that takes their text.
package locate

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Request says where the findings are, and how much of them is needed.
type Request struct {
	Sides *source.Sides
	// WithTexts asks for Located.Texts.
	WithTexts bool
	// Shown, if set, picks the diagnostics that need their places. It gets them all before any file is read.
	// The others in the same files get theirs too.
	Shown func([]lint.Diagnostic) []bool
	// Known, if set, returns what an earlier call found in a file that has not changed. It asks for Located.Places.
	Known func(path string) Places
}

// Located is findings that are ready to be shown.
type Located struct {
	Diagnostics []lint.Diagnostic
	// Texts holds the bytes that were read of each file that has a fix.
	Texts map[string]string
	// Places are by path.
	Places map[string]Places
}

// Locate turns findings, in the order of settle.Sort, into diagnostics.
func Locate(findings []settle.Finding, request Request) (Located, error) {
	return locateEach(fold(findings), request)
}

// Hidden locates the findings that comments hide, and then those that the baseline accepts. None is folded.
func Hidden(commented, accepted []settle.Finding, sides *source.Sides) ([]lint.Hidden, error) {
	var hidden []lint.Hidden
	for i, findings := range [][]settle.Finding{commented, accepted} {
		located, err := locateEach(findings, Request{Sides: sides})
		if err != nil {
			return nil, err
		}
		for _, d := range located.Diagnostics {
			hidden = append(hidden, lint.Hidden{Diagnostic: d, By: []string{"comment", "baseline"}[i]})
		}
	}
	return hidden, nil
}

func locateEach(findings []settle.Finding, request Request) (Located, error) {
	diagnostics := make([]lint.Diagnostic, len(findings))
	crashes := make([]error, len(findings))
	parallel.EachOfMany(len(findings), func(i int) { diagnostics[i], crashes[i] = describe(findings[i]) })
	if err := cmp.Or(crashes...); err != nil {
		return Located{}, err
	}

	files := filesToRead(findings, request.wanted(diagnostics), request.WithTexts)
	crashes = parallel.Map(files, func(f *file) error { return f.locate(findings, diagnostics, request) })
	located := Located{Diagnostics: diagnostics, Texts: map[string]string{}, Places: map[string]Places{}}
	for _, f := range files {
		if f.textToFix != nil {
			located.Texts[f.path] = *f.textToFix
		}
		if f.found != nil {
			located.Places[f.path] = f.found
		}
	}
	sortWithinFiles(diagnostics)
	return located, cmp.Or(crashes...)
}

// wanted returns a test for the paths whose diagnostics need their places. It takes whole files, since only positions
// tell which diagnostics of a file come first.
func (r Request) wanted(diagnostics []lint.Diagnostic) func(path string) bool {
	if r.Shown == nil || areNearlyAllPlaced(diagnostics) {
		return func(string) bool { return true }
	}
	isWanted := map[string]bool{}
	for i, isShown := range r.Shown(diagnostics) {
		if isShown {
			isWanted[diagnostics[i].Path] = true
		}
	}
	return func(path string) bool { return isWanted[path] }
}

// areNearlyAllPlaced reports whether so few are left to locate that asking what is shown would cost more.
func areNearlyAllPlaced(diagnostics []lint.Diagnostic) bool {
	unplaced := 0
	for i := range diagnostics {
		if diagnostics[i].Start.Line == 0 {
			unplaced++
		}
	}
	return 10*unplaced < len(diagnostics)
}

// filesToRead returns the files that the findings have places in, each with its tasks.
func filesToRead(findings []settle.Finding, isWanted func(path string) bool, withTexts bool) []*file {
	var files []*file
	byName := map[fileName]*file{}
	add := func(place lint.Place, t task) {
		name := fileName{place.Path, place.Gone}
		if byName[name] == nil {
			byName[name] = &file{fileName: name}
			files = append(files, byName[name])
		}
		byName[name].tasks = append(byName[name].tasks, t)
	}
	for i, f := range findings {
		// Even a fix that is not shown is counted, and only the text says whether it is safe.
		if f.Fix == nil && !isWanted(f.Path) {
			continue
		}
		if f.Excerpt == nil || withTexts {
			add(f.Place, task{i, ownPlace})
		}
		for j := range f.Related {
			add(f.Related[j].Place, task{i, j})
		}
	}
	return files
}

// describe returns all of a diagnostic that can be had without reading its file.
func describe(finding settle.Finding) (lint.Diagnostic, error) {
	d := lint.Diagnostic{
		Location:      lint.Location{Path: finding.Path},
		Rule:          finding.Rule,
		Severity:      finding.Severity,
		Message:       finding.Message,
		Help:          finding.Help,
		Cause:         finding.Cause,
		Related:       make([]lint.Label, len(finding.Related)),
		NeedsApproval: finding.NeedsApproval(),
		IsApproved:    finding.IsApproved,
		Fingerprint:   finding.Fingerprint(),
	}
	if finding.Excerpt != nil {
		d.Location, d.Fix = finding.Excerpt.Location, finding.Excerpt.Fix
	}
	if finding.Suggest == nil {
		return d, nil
	}
	pass := lint.Pass{Rule: finding.Rule} // a suggestion is the rule's own code
	err := pass.Run(finding.Path, func() { d.Help = cmp.Or(finding.Suggest(), d.Help) })
	return d, err
}

// sortWithinFiles orders by position the diagnostics that are in path order already.
func sortWithinFiles(diagnostics []lint.Diagnostic) {
	var files [][]lint.Diagnostic
	for len(diagnostics) > 0 {
		count := 1
		for count < len(diagnostics) && diagnostics[count].Path == diagnostics[0].Path {
			count++
		}
		if count > 1 {
			files = append(files, diagnostics[:count])
		}
		diagnostics = diagnostics[count:]
	}
	parallel.EachOfMany(len(files), func(i int) {
		slices.SortStableFunc(files[i], func(a, b lint.Diagnostic) int {
			return cmp.Or(a.Start.Line-b.Start.Line, a.Start.Column-b.Start.Column)
		})
	})
}
