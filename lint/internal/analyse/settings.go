package analyse

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Settings runs the checks of a side's comments and config. findings are those of all the other checks, and checked
// the files that Repository returned. types is needed only if the config has schemas.
func Settings(
	rules lint.Rules, side *load.Side, findings []*lint.Finding, checked []string, types load.Types,
) ([]*lint.Finding, error) {
	comments := unusedComments(side, findings, checked)
	comments = slices.DeleteFunc(comments, func(c lint.Comment) bool { return waitsForChange(rules, c.Pattern) })
	schemas := unusedSchemas(side.Config, types)
	if len(comments) == 0 && len(schemas) == 0 {
		return nil, nil
	}
	hasWisk := slices.ContainsFunc(types.Bundles, func(b *load.Bundle) bool { return b.Wisk })
	applicable := rules.Where(func(rule *lint.Rule) bool { return rule.OnSettings != nil })
	return run(applicable, "", func(pass *lint.Pass) {
		pass.Rule.OnSettings(&lint.SettingsPass{
			Pass:           pass,
			Rules:          rules,
			UnusedComments: comments,
			UnusedSchemas:  schemas,
			Runs:           side.Config.Runs,
			Types:          types.Names,
			HasWisk:        hasWisk,
		})
	})
}

// waitsForChange reports whether a comment can only silence findings about a change. Other checks never use it.
func waitsForChange(rules lint.Rules, pattern string) bool {
	named := rules.Where(func(rule *lint.Rule) bool { return rule.Suppressible() && rule.Matches(pattern) })
	return len(named) > 0 && !slices.ContainsFunc(named, func(rule *lint.Rule) bool { return !rule.JudgesChanges() })
}

// unusedComments looks into the documents of bundles, and into the other files that were checked.
func unusedComments(side *load.Side, findings []*lint.Finding, checked []string) []lint.Comment {
	paths := slices.DeleteFunc(slices.Clone(checked), func(path string) bool { return side.Record(path) != nil })
	for _, b := range side.Bundles {
		for _, r := range b.WithBodyFacts() {
			if !r.Unreadable && r.Has(bundle.FactIgnore) {
				paths = append(paths, r.Path)
			}
		}
	}
	byPath := map[string]*load.Comments{}
	for i, comments := range parallel.Map(paths, side.CommentsOf) {
		if comments != nil {
			byPath[paths[i]] = comments
		}
	}
	type use struct {
		path string
		load.Silence
	}
	isUsed := map[use]bool{}
	for _, f := range findings {
		for _, silence := range byPath[f.Path].Silencing(f) {
			isUsed[use{f.Path, silence}] = true
		}
	}
	var unused []lint.Comment
	for path, comments := range byPath {
		for i, silence := range comments.All {
			if !isUsed[use{path, silence}] {
				unused = append(unused, comments.At(i))
			}
		}
	}
	return unused
}

// unusedSchemas leaves out a type that Wisk or a spec document defines: its name is right, whether or not it is in use.
func unusedSchemas(settings *config.Config, types load.Types) []lint.SchemaKey {
	var unused []lint.SchemaKey
	for _, key := range settings.SchemaKeys {
		covers := settings.SchemaPaths[key.Text]
		isCovered := func(r *bundle.Record) bool { return !bundle.IsReserved(r.Path) && covers(r.Path) }
		uses := func(b *load.Bundle) bool {
			defines := b.Wisk && assets.Type(key.Text) != nil || b.Declared.HasSpec(key.Text)
			return covers == nil && defines || covers != nil && slices.ContainsFunc(b.Records, isCovered)
		}
		_, isInUse := slices.BinarySearch(types.Names, key.Text)
		if len(types.Bundles) > 0 && !isInUse && !slices.ContainsFunc(types.Bundles, uses) {
			place := lint.AtSpan(config.FileName, "schemas", key.Span)
			unused = append(unused, lint.SchemaKey{Place: place, Text: key.Text, IsPattern: covers != nil})
		}
	}
	return unused
}
