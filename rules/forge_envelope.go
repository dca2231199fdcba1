package rules

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "forge/envelope", Severity: lint.Error,
	Summary: "A saved result envelope breaks its schema, or its exit code does not follow from its halt reason.",
	Reason: "A pipeline's gates and other automation branch on it. " +
		"An envelope is a JSON file, or a `SKF_…_RESULT_JSON:` line in a file that is named on the command line. " +
		"The analyze envelope is built in; the others need the schemas of an installed Skill Forge.",
	OnRepository: onSkillFiles(func(p skillPass) {
		for _, r := range forgeRecords.Of(p.Repository) {
			if !r.isJournal() && forge.IsSavedEnvelope(r.root) {
				checkEnvelope(p, r.path, r.root, envelopeKinds(p, r.path).ByStem(r.name.Stem), r.name.Stem)
			}
		}
		parallel.Each(len(p.paths), func(i int) {
			path := p.paths[i]
			defer lint.Blame(path)
			name := source.Base(path)
			isOtherRecord := isForgeRecordName(path) || name == forge.MetadataFile || name == forge.ProvenanceFile
			if !isOtherRecord && !bundle.IsMarkdown(path) && !discover.IsWorkflow(path) {
				checkEnvelopeFile(p, readJSONFile(p.Files, path))
			}
		})
	}),
})

func envelopeKinds(p skillPass, path string) forge.EnvelopeKinds {
	return envelopeKindsByFolder.Of(p.Repository, forge.SchemaFolder(p.Files, path))
}

var envelopeKindsByFolder = lint.ShareByKey(func(r *lint.Repository, dir string) forge.EnvelopeKinds {
	return forge.LoadEnvelopeKinds(r.Files, dir)
})

// checkEnvelopeFile checks a file that may be one envelope, or a log that holds some.
func checkEnvelopeFile(p skillPass, file *jsonFile) {
	if file.root != nil {
		if kind := envelopeKinds(p, file.path).ByContent(file.root); kind != nil {
			checkEnvelope(p, file.path, file.root, kind, kind.Prefix)
		} else if forge.IsSavedEnvelope(file.root) || envelopeKinds(p, file.path).Err() != nil {
			checkEnvelope(p, file.path, file.root, nil, "this workflow")
		}
		return
	}
	if file.isUnread && forge.IsRecordName(file.path) && forge.SchemaFolder(p.Files, file.path) != "" {
		// Only its name and the installed Skill Forge suggest that it is an envelope.
		finding := forge.Unreadable(file.text, file.problem).Finding(file.path)
		finding.AtMost = lint.Warning
		p.checked(file.path)
		p.report(finding)
		return
	}
	printed := forge.FindEnvelopes(file.text)
	if printed == nil && strings.HasSuffix(file.path, ".json") && forge.MayBeEnvelope(file.text) {
		p.checked(file.path)
		p.report(forge.Unreadable(file.text, file.problem).Finding(file.path))
	}
	for _, line := range printed {
		root, problem := document.ParseJSONAt(file.text, line.JSON)
		p.checked(file.path)
		if problem != nil {
			p.report(forge.Unreadable(file.text, problem).Finding(file.path))
		} else {
			checkEnvelope(p, file.path, root, envelopeKinds(p, file.path).ByPrefix(line.Prefix.Text), line.Prefix.Text)
		}
	}
}

// checkEnvelope says so if it cannot check: kind is nil if no schema is known for what name names.
func checkEnvelope(p skillPass, path string, root *document.Value, kind *forge.EnvelopeKind, name string) {
	p.checked(path)
	brace := source.Span{Start: root.Span.Start, End: root.Span.Start + 1}
	unchecked := lint.Finding{Place: lint.AtSpan(path, "schema", brace), Value: name}
	err := envelopeKinds(p, path).Err()
	if kind != nil {
		var faults []forge.Fault
		faults, err = kind.Check(root)
		p.reportFaults(path, faults)
	}
	switch {
	case err != nil:
		unchecked.Message = "the envelope cannot be checked: " + err.Error()
		unchecked.Help = "install Skill Forge again, to restore its schemas"
	case kind == nil:
		unchecked.Message = "the envelope was only parsed: no schema for " + lint.Shorten(name) + " is installed"
		unchecked.Help = "commit Skill Forge's _bmad/skf/shared/scripts/schemas to have it checked"
		unchecked.AtMost = lint.Note
	default:
		return
	}
	p.report(unchecked)
}
