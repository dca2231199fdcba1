package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Load reads the config of a side, and returns the defaults if it has none.
func Load(files *source.Snapshot, rules lint.Rules) (*Config, error) {
	text, err := files.ReadPath(FileName)
	if errors.Is(err, source.ErrNotFound) {
		// Settings that silently do not apply would be worse than an error.
		for _, misnamed := range []string{".wisk-lint.yml", "wisk-lint.yaml", ".wisk/" + FileName} {
			if files.Is(misnamed, source.File) {
				return nil, fmt.Errorf("%s is not read; rename it to %s, at the repository root", misnamed, FileName)
			}
		}
		if files.Is(FileName, source.Opaque) {
			return nil, fmt.Errorf("%s is a symlink or is ignored by git, so not every checkout would see it; track it as a plain file", FileName)
		}
		return &Config{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", FileName, err)
	}
	root, problem := document.ParseYAML(text)
	r := &reader{Checker: lint.Checker{Path: FileName, Text: text}, patternsOfRules: rules.Patterns()}
	if problem != nil {
		r.Fail(problem.Span, "%s; %s", problem.Message, problem.Help)
		return nil, r.Err
	}
	config := r.config(root)
	return config, r.Err
}

// reader holds the file to assets/config.schema.json, in words that suit it. A test keeps the two in step.
type reader struct {
	lint.Checker
	patternsOfRules []string
}

func (r *reader) config(root *document.Value) *Config {
	c := &Config{Text: r.Text, Schemas: map[string]string{}}
	r.Keys(root, "bundles", "exclude", "rules", "overrides", "schemas")
	for _, item := range r.List(root.Get("bundles")) {
		c.Bundles, c.BundlesSpan = append(c.Bundles, r.bundle(&item)), root.Get("bundles").KeySpan
	}
	c.Exclude, c.excluded = r.patterns(root.Get("exclude"))
	c.Rules = r.levels(root.Get("rules"))
	for _, item := range r.List(root.Get("overrides")) {
		r.Keys(&item, "paths", "rules", "reason")
		r.Require(&item, "paths", "rules")
		r.String(r.Require(&item, "reason"))
		override := Override{Rules: r.levels(item.Get("rules"))}
		override.Paths, override.patterns = r.patterns(item.Get("paths"))
		c.Overrides = append(c.Overrides, override)
	}
	for _, item := range r.Fields(root.Get("schemas")) {
		c.Schemas[item.Key], c.SchemasSpan = r.path(&item), root.Get("schemas").KeySpan
		c.SchemaTypes = append(c.SchemaTypes, Setting{item.Key, item.KeySpan})
	}
	return c
}

func (r *reader) bundle(item *document.Value) Bundle {
	if item.Kind != document.Map {
		return Bundle{Path: r.path(item)}
	}
	r.Keys(item, "path", "kind", "specs")
	b := Bundle{Path: r.path(r.Require(item, "path"))}
	if kind := item.Get("kind"); kind != nil {
		b.Kind = Kind(r.OneOf(kind.Text, kind.Place(), "kind", []string{string(Wisk), string(OKF)}))
	}
	if specs := item.Get("specs"); specs != nil {
		b.Specs = r.path(specs)
	}
	return b
}

func (r *reader) path(value *document.Value) string {
	path := source.Join(strings.TrimPrefix(strings.ReplaceAll(r.String(value), `\`, "/"), "/"))
	if source.Escapes(path) {
		r.Fail(value.Span, "%s leaves the repository", lint.Quote(value.Text))
	}
	return path
}

func (r *reader) patterns(list *document.Value) ([]Setting, source.Patterns) {
	var settings []Setting
	var lines []string
	for _, item := range r.List(list) {
		text := r.String(&item)
		if !doublestar.ValidatePattern(strings.NewReplacer("{", "", "}", "").Replace(text)) {
			r.Fail(item.Span, "%s is not a valid pattern", lint.Quote(text))
		}
		if strings.Contains(text, "{") && strings.Contains(text, ",") {
			r.Fail(item.Span, "patterns have .gitignore's syntax, which has no {a,b}; list each one")
		}
		settings = append(settings, Setting{text, item.Span})
		if rest, relative := strings.CutPrefix(text, "./"); relative {
			text = "/" + rest
		}
		lines = append(lines, text)
	}
	return settings, source.ParsePatterns("", strings.Join(lines, "\n"))
}

func (r *reader) levels(mapping *document.Value) (levels []Level) {
	for _, item := range r.Fields(mapping) {
		r.OneOf(item.Key, item.KeySpan, "rule", r.patternsOfRules)
		severity, _ := lint.ParseSeverity(r.OneOf(item.Text, item.Place(), "severity", lint.SeverityNames))
		levels = append(levels, Level{Setting{item.Key, source.Span{Start: item.KeySpan.Start, End: item.Span.End}}, severity})
	}
	return levels
}
