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

// Located is findings that are ready to be shown.
type Located struct {
	Diagnostics []lint.Diagnostic
	// Texts holds the bytes that were read of each file that has a fix, if they were asked for.
	Texts map[string]string
}

// fileName is a path, on the new side unless the file is gone from that.
type fileName struct {
	path string
	gone bool
}

// task is one place to find in a file: that of a finding, or one of its related places.
type task struct{ finding, related int }

const ownPlace = -1

// Locate turns findings, in the order of settle.Sort, into diagnostics.
func Locate(findings []settle.Finding, sides *source.Sides, withTexts bool) (Located, error) {
	return locateEach(fold(findings), sides, withTexts)
}

// Hidden locates the findings that comments hide, and then those that the baseline accepts. None is folded.
func Hidden(commented, accepted []settle.Finding, sides *source.Sides) ([]lint.Hidden, error) {
	var hidden []lint.Hidden
	for i, findings := range [][]settle.Finding{commented, accepted} {
		located, err := locateEach(findings, sides, false)
		if err != nil {
			return nil, err
		}
		for _, d := range located.Diagnostics {
			hidden = append(hidden, lint.Hidden{Diagnostic: d, By: []string{"comment", "baseline"}[i]})
		}
	}
	return hidden, nil
}

func locateEach(findings []settle.Finding, sides *source.Sides, withTexts bool) (Located, error) {
	located := Located{Diagnostics: make([]lint.Diagnostic, len(findings)), Texts: map[string]string{}}
	var names []fileName
	tasks := map[fileName][]task{}
	add := func(place lint.Place, t task) {
		name := fileName{place.Path, place.Gone}
		if tasks[name] == nil {
			names = append(names, name)
		}
		tasks[name] = append(tasks[name], t)
	}
	for i, f := range findings {
		located.Diagnostics[i].Related = make([]lint.Label, len(f.Related))
		if f.Excerpt == nil || withTexts {
			add(f.Place, task{i, ownPlace})
		}
		for j := range f.Related {
			add(f.Related[j].Place, task{i, j})
		}
	}

	parallel.EachOfMany(len(findings), func(i int) { describe(findings[i], &located.Diagnostics[i]) })
	textsWithFixes, err := parallel.TryMap(names, func(name fileName) (*string, error) {
		file := file{name: name, sides: sides, keepsText: withTexts}
		defer file.close()
		for _, t := range tasks[name] {
			if err := file.do(t, findings[t.finding], &located.Diagnostics[t.finding]); err != nil {
				return nil, err
			}
		}
		return file.textToFix(), nil
	})
	for i, text := range textsWithFixes {
		if text != nil {
			located.Texts[names[i].path] = *text
		}
	}
	sortWithinFiles(located.Diagnostics)
	return located, err
}

// describe fills in all of a diagnostic that can be had without reading its file.
func describe(finding settle.Finding, d *lint.Diagnostic) {
	d.Rule = finding.Rule
	d.Severity = finding.Severity
	d.Message = finding.Message
	d.Help = finding.Help
	d.Cause = finding.Cause
	d.NeedsApproval = finding.NeedsApproval()
	d.IsApproved = finding.IsApproved
	d.Fingerprint = finding.Fingerprint()
	if finding.Excerpt != nil {
		d.Location, d.Fix = finding.Excerpt.Location, finding.Excerpt.Fix
	}
}

// sortWithinFiles orders by position the diagnostics that are in path order already.
func sortWithinFiles(diagnostics []lint.Diagnostic) {
	var files [][]lint.Diagnostic
	for len(diagnostics) > 0 {
		count := 1
		for count < len(diagnostics) && diagnostics[count].Path == diagnostics[0].Path {
			count++
		}
		files = append(files, diagnostics[:count])
		diagnostics = diagnostics[count:]
	}
	parallel.EachOfMany(len(files), func(i int) {
		slices.SortStableFunc(files[i], func(a, b lint.Diagnostic) int {
			return cmp.Or(a.Start.Line-b.Start.Line, a.Start.Column-b.Start.Column)
		})
	})
}
