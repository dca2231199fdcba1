package report

import (
	"bufio"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

type (
	object    = map[string]any
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
		Message *sarifText `json:"message,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
		// GitHub's own key is left for upload-sarif to fill in: it warns about each value that is not its own.
		Fingerprints struct {
			Own string `json:"wiskLint/v1"`
		} `json:"partialFingerprints"`
		Fixes []object `json:"fixes,omitempty"`
	}
)

// GitHub refuses a whole upload that has more results, or more locations in one result.
const (
	sarifMaxResults = 25_000
	sarifMaxRelated = 99
)

// sarifKeptResults is how many results of an upload GitHub keeps.
const sarifKeptResults = 5_000

// SARIFNotice says which findings code scanning will not have; "" if it will have all.
func SARIFNotice(result *lint.Result) string {
	count := len(result.Whole)
	if count <= sarifKeptResults {
		return ""
	}
	notice := fmt.Sprintf("GitHub keeps only the 5,000 most severe of these %d SARIF results", count)
	if count > sarifMaxResults {
		const cutShort = "only the 25,000 most severe of %d findings are in the SARIF, and GitHub keeps 5,000"
		notice = fmt.Sprintf(cutShort, count)
	}
	return notice + "; `wisk-lint baseline` accepts old findings"
}

// sarifEscapes keeps a value from being read as a placeholder or as a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`, "<", `\<`)

func writeSARIF(to *bufio.Writer, result *lint.Result, options *Options) {
	diagnostics := result.Whole
	run := object{"columnKind": "unicodeCodePoints"}
	if notice := SARIFNotice(result); notice != "" {
		notifications := []object{{"level": "warning", "message": sarifText{notice}}}
		run["invocations"] = []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}}
		diagnostics = bySeverity(diagnostics)[:min(len(diagnostics), sarifMaxResults)]
	}
	results, rules := make([]sarifResult, len(diagnostics)), make([]object, len(options.Rules))
	for i := range diagnostics {
		results[i] = newSARIFResult(&diagnostics[i], options)
	}
	for i, rule := range options.Rules {
		rules[i] = sarifRule(rule, options)
	}
	run["results"] = results
	run["tool"] = object{"driver": object{"name": "wisk-lint", "semanticVersion": options.Version, "rules": rules}}
	_ = WriteJSON(to, object{ // a bufio.Writer keeps its error for Flush
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

func bySeverity(diagnostics []lint.Diagnostic) []lint.Diagnostic {
	var sorted []lint.Diagnostic
	for severity := lint.Error; severity > lint.Off; severity-- {
		for i := range diagnostics {
			if diagnostics[i].Severity == severity {
				sorted = append(sorted, diagnostics[i])
			}
		}
	}
	return sorted
}

func sarifRule(rule *lint.Rule, options *Options) object {
	braces := strings.NewReplacer("{", "{{", "}", "}}")
	level := max(rule.Severity, lint.Note) // SARIF has no level "off"
	configuration := object{"level": level.String()}
	if rule.Severity == lint.Off {
		configuration["enabled"] = false
	}
	problemSeverity := level.String()
	if level == lint.Note {
		problemSeverity = "recommendation"
	}
	help := object{"text": braces.Replace(rule.Reason), "markdown": braces.Replace(options.Explain(rule))}
	properties := object{"precision": "very-high", "problem.severity": problemSeverity, "tags": []string{rule.Family()}}
	return object{
		"id":                   rule.ID,
		"name":                 rule.ID,
		"shortDescription":     sarifText{braces.Replace(rule.Summary)},
		"fullDescription":      sarifText{braces.Replace(rule.Summary + " " + rule.Reason)},
		"help":                 help,
		"defaultConfiguration": configuration,
		"properties":           properties,
	}
}

func region(start, end source.Position) sarifRegion {
	return sarifRegion{start.Line, start.Column, end.Line, end.Column}
}

func newSARIFLocation(at *lint.Location, options *Options) (location sarifLocation) {
	address := url.URL{Path: options.Path(at.Path)}
	// A colon would make the first element a scheme.
	location.Physical.Artifact.URI = strings.ReplaceAll(address.EscapedPath(), ":", "%3A")
	location.Physical.Region = region(at.Start, at.End)
	return location
}

func newSARIFResult(d *lint.Diagnostic, options *Options) sarifResult {
	result := sarifResult{
		RuleID:    d.Rule.ID,
		RuleIndex: slices.Index(options.Rules, d.Rule),
		Level:     d.Severity.String(),
		Locations: []sarifLocation{newSARIFLocation(&d.Location, options)},
	}
	result.Fingerprints.Own = d.Fingerprint
	result.Message.Text = sarifEscapes.Replace(Printable(d.Message + "; " + d.Help))
	for i := range d.Related[:min(len(d.Related), sarifMaxRelated)] {
		location := newSARIFLocation(&d.Related[i].Location, options)
		location.ID, location.Message = i+1, &sarifText{sarifEscapes.Replace(Printable(d.Related[i].Message))}
		result.Related = append(result.Related, location)
		// GitHub shows a related place only if the message links to it.
		const mostLinked = 5
		if i < mostLinked {
			result.Message.Text += fmt.Sprintf("\n[%s](%d)", location.Message.Text, location.ID)
		}
	}
	if d.Fix != nil {
		replacements := make([]object, len(d.Fix))
		for i, r := range d.Fix {
			replacements[i] = object{"deletedRegion": region(r.Start, r.End), "insertedContent": sarifText{r.Text}}
		}
		change := object{"artifactLocation": result.Locations[0].Physical.Artifact, "replacements": replacements}
		result.Fixes = []object{{
			"description":     sarifText{sarifEscapes.Replace(Printable(d.Help))},
			"artifactChanges": []object{change},
		}}
	}
	return result
}
