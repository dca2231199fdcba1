// Package config reads .wisk-lint.yaml.
package config

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// FileName is the config file, at the repository root.
const FileName = ".wisk-lint.yaml"

// Kind says whether Wisk's rules apply to a bundle.
type Kind string

// The values of Kind.
const (
	Detected Kind = ""
	Wisk     Kind = "wisk"
	OKF      Kind = "okf"
)

// Bundle is one entry of "bundles".
type Bundle struct {
	Path  string
	Kind  Kind
	Specs string
}

// Setting is a piece of the config with its place in the file.
type Setting struct {
	Text string
	Span source.Span
}

// Level sets the severity of a rule or a family, which Text names.
type Level struct {
	Setting
	Severity lint.Severity
}

// Override sets other severities for some files.
type Override struct {
	Paths    []Setting
	Rules    []Level
	patterns source.Patterns
}

// Config is the settings of one side. The zero value is the defaults.
type Config struct {
	// Text is the file as it was read.
	Text      string
	Bundles   []Bundle
	Exclude   []Setting
	Rules     []Level
	Overrides []Override
	// Schemas maps a type to the path of its schema. SchemaTypes are its keys, in the order of the file.
	Schemas     map[string]string
	SchemaTypes []Setting

	// BundlesSpan and SchemasSpan are the places of those keys.
	BundlesSpan, SchemasSpan source.Span
	excluded                 source.Patterns
}

// Excludes reports whether a file is not to be checked.
func (c *Config) Excludes(path string) bool { return c.excluded.Covers(path, false) }

// Severity returns the severity of a rule in a file.
func (c *Config) Severity(rule *lint.Rule, path string) lint.Severity {
	severity := Apply(c.Rules, rule, rule.Severity)
	for _, override := range c.Overrides {
		if override.patterns.Covers(path, false) {
			severity = Apply(override.Rules, rule, severity)
		}
	}
	return severity
}

// Apply returns the severity that the levels give a rule, or else fallback. A rule's own level wins over its family's.
func Apply(levels []Level, rule *lint.Rule, fallback lint.Severity) lint.Severity {
	for _, level := range levels {
		if level.Text == rule.ID {
			return level.Severity
		}
		if rule.Matches(level.Text) {
			fallback = level.Severity
		}
	}
	return fallback
}

// Roots returns the paths of the bundles.
func (c *Config) Roots() (roots []string) {
	for _, b := range c.Bundles {
		roots = append(roots, b.Path)
	}
	return roots
}

// Bundle returns the entry for a bundle's root, or one with the defaults.
func (c *Config) Bundle(root string) Bundle {
	if at := slices.IndexFunc(c.Bundles, func(b Bundle) bool { return b.Path == root }); at >= 0 {
		return c.Bundles[at]
	}
	return Bundle{Path: root}
}

// Loosenings returns the ways in which this config checks less than an earlier one.
func (c *Config) Loosenings(earlier *Config, rules lint.Rules) []lint.Loosening {
	var found []lint.Loosening
	add := func(span source.Span, what string) {
		found = append(found, lint.Loosening{Place: lint.AtSpan(FileName, "", span), What: what})
	}
	wasExcluded, isExcluded := textsOf(earlier.Exclude), textsOf(c.Exclude)
	lowered := map[Setting]bool{}
	for _, rule := range rules {
		was, now := Apply(earlier.Rules, rule, rule.Severity), Apply(c.Rules, rule, rule.Severity)
		cause := Setting{Text: rule.ID}
		for _, level := range c.Rules {
			if level.Text == rule.ID || rule.Matches(level.Text) && cause.Span.End == 0 {
				cause = level.Setting
			}
		}
		if now < was && !lowered[cause] {
			lowered[cause] = true
			add(cause.Span, "lowers "+cause.Text+" to "+now.String())
		}
	}
	for _, pattern := range c.Exclude {
		if pattern.Text[0] != '!' && !wasExcluded[pattern.Text] {
			add(pattern.Span, "excludes "+lint.Quote(pattern.Text))
		}
	}
	for _, pattern := range earlier.Exclude {
		if pattern.Text[0] == '!' && len(c.Exclude) > 0 && !isExcluded[pattern.Text] {
			add(c.Exclude[0].Span, "drops the exception "+lint.Quote(pattern.Text))
		}
	}
	// An override is compared path by path with what the other config gives to that same pattern.
	byPattern := map[*Config]map[string][][]Level{c: c.levelsByPattern(), earlier: earlier.levelsByPattern()}
	under := func(config *Config, rule *lint.Rule, pattern string) lint.Severity {
		severity := Apply(config.Rules, rule, rule.Severity)
		for _, levels := range byPattern[config][pattern] {
			severity = Apply(levels, rule, severity)
		}
		return severity
	}
	for i, override := range slices.Concat(c.Overrides, earlier.Overrides) {
		for _, level := range override.Rules {
			for _, pattern := range override.Paths {
				drops := func(rule *lint.Rule) bool {
					return rule.Matches(level.Text) && under(c, rule, pattern.Text) < under(earlier, rule, pattern.Text)
				}
				key := Setting{Text: level.Text + " for " + lint.Quote(pattern.Text)}
				if !lowered[key] && slices.ContainsFunc(rules, drops) {
					if lowered[key] = true; i >= len(c.Overrides) {
						level.Span = source.Span{}
					}
					add(level.Span, "lowers "+key.Text)
				}
			}
		}
	}
	for _, b := range slices.Concat(c.Bundles, earlier.Bundles) {
		was, now := earlier.Bundle(b.Path), c.Bundle(b.Path)
		if key := (Setting{Text: b.Path}); !lowered[key] && (now.Kind != was.Kind && cmp.Or(now.Kind, OKF) == OKF && was.Kind != OKF || now.Specs == "" && was.Specs != "") {
			lowered[key] = true
			add(c.BundlesSpan, "applies fewer rules to "+lint.Quote(b.Path))
		}
	}
	for name := range earlier.Schemas {
		if c.Schemas[name] == "" {
			add(c.SchemasSpan, "drops the schema of "+lint.Quote(name))
		}
	}
	return found
}

func textsOf(settings []Setting) map[string]bool {
	texts := make(map[string]bool, len(settings))
	for _, setting := range settings {
		texts[setting.Text] = true
	}
	return texts
}

func (c *Config) levelsByPattern() map[string][][]Level {
	levels := map[string][][]Level{}
	for _, override := range c.Overrides {
		for _, pattern := range override.Paths {
			levels[pattern.Text] = append(levels[pattern.Text], override.Rules)
		}
	}
	return levels
}
