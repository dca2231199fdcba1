package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Loosening is one entry of a config that checks less than an earlier config does.
type Loosening struct {
	Span source.Span
	What string
	// Reason is what the config gives for it, if anything.
	Reason string
	// Pattern is that of an exclude or an override; "" if the loosening is not about some paths.
	Pattern string
	// Excludes is true if the paths of Pattern are no longer checked.
	Excludes bool
	// FromError are the rules that were errors, and are less now.
	FromError lint.Rules
}

// Loosenings returns the entries by which this config checks less than an earlier one. They are told from the text
// alone: an order of entries that has the same effect is not among them.
func (c *Config) Loosenings(earlier *Config, rules lint.Rules) []Loosening {
	return slices.Concat(
		c.loweredRules(earlier, rules),
		c.addedExcludes(earlier),
		c.loweredOverrides(earlier, rules),
		c.droppedDeclarations(earlier),
	)
}

func (c *Config) loweredRules(earlier *Config, rules lint.Rules) []Loosening {
	var found []Loosening
	indexOf := map[Setting]int{}
	for _, rule := range rules {
		was, now := Apply(earlier.Rules, rule, rule.Severity), Apply(c.Rules, rule, rule.Severity)
		if now >= was {
			continue
		}
		cause := c.settingOf(rule)
		at, isKnown := indexOf[cause]
		if !isKnown {
			at = len(found)
			indexOf[cause] = at
			found = append(found, Loosening{Span: cause.Span, What: "lowers " + cause.Text + " to " + now.String()})
		}
		if was == lint.Error {
			found[at].FromError = append(found[at].FromError, rule)
		}
	}
	return found
}

// settingOf returns the entry of "rules" that decides a rule's severity; only the rule's id if there is none.
func (c *Config) settingOf(rule *lint.Rule) Setting {
	setting := Setting{Text: rule.ID}
	for _, level := range c.Rules {
		if level.Text == rule.ID {
			return level.Setting
		}
		if rule.Matches(level.Text) {
			setting = level.Setting
		}
	}
	return setting
}

func (c *Config) addedExcludes(earlier *Config) []Loosening {
	var found []Loosening
	wasThere, isThere := textsOf(earlier.Exclude), textsOf(c.Exclude)
	for _, pattern := range c.Exclude {
		if !strings.HasPrefix(pattern.Text, "!") && !wasThere[pattern.Text] {
			what := "excludes " + lint.Quote(pattern.Text)
			found = append(found, Loosening{Span: pattern.Span, What: what, Pattern: pattern.Text, Excludes: true})
		}
	}
	for _, pattern := range earlier.Exclude {
		excepted, isException := strings.CutPrefix(pattern.Text, "!")
		if isException && len(c.Exclude) > 0 && !isThere[pattern.Text] {
			what := "drops the exception " + lint.Quote(pattern.Text)
			found = append(found, Loosening{Span: c.Exclude[0].Span, What: what, Pattern: excepted, Excludes: true})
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

// loweredOverrides compares, pattern by pattern, what the two configs give to that same pattern.
func (c *Config) loweredOverrides(earlier *Config, rules lint.Rules) []Loosening {
	var found []Loosening
	was, now := earlier.byPattern(), c.byPattern()
	isKnown := map[string]bool{}
	for i, override := range slices.Concat(c.Overrides, earlier.Overrides) {
		isRemoved := i >= len(c.Overrides)
		for _, level := range override.Rules {
			named := rules.Where(func(rule *lint.Rule) bool { return rule.Matches(level.Text) })
			for _, pattern := range override.Paths {
				loosening, isLower := lowering(named, pattern.Text, was, now)
				loosening.What = "lowers " + level.Text + " for " + lint.Quote(pattern.Text)
				if !isLower || isKnown[loosening.What] {
					continue
				}
				if !isRemoved {
					loosening.Span, loosening.Reason = level.Span, override.Reason
				}
				isKnown[loosening.What] = true
				found = append(found, loosening)
			}
		}
	}
	return found
}

// severities gives the severity of a rule under one pattern of the overrides.
type severities func(rule *lint.Rule, pattern string) lint.Severity

func (c *Config) byPattern() severities {
	levels := map[string][][]Level{}
	for _, override := range c.Overrides {
		for _, pattern := range override.Paths {
			levels[pattern.Text] = append(levels[pattern.Text], override.Rules)
		}
	}
	return func(rule *lint.Rule, pattern string) lint.Severity {
		severity := Apply(c.Rules, rule, rule.Severity)
		for _, own := range levels[pattern] {
			severity = Apply(own, rule, severity)
		}
		return severity
	}
}

func lowering(rules lint.Rules, pattern string, was, now severities) (loosening Loosening, isLower bool) {
	loosening.Pattern = pattern
	for _, rule := range rules {
		if now(rule, pattern) >= was(rule, pattern) {
			continue
		}
		isLower = true
		if was(rule, pattern) == lint.Error {
			loosening.FromError = append(loosening.FromError, rule)
		}
	}
	return loosening, isLower
}

func (c *Config) droppedDeclarations(earlier *Config) []Loosening {
	var found []Loosening
	roots := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Roots(), earlier.Roots()))))
	for _, root := range roots {
		was, now := earlier.Bundle(root), c.Bundle(root)
		mayEndWisk := now.Kind != was.Kind && now.Kind != Wisk && was.Kind != OKF
		if mayEndWisk || now.Specs == "" && was.Specs != "" {
			found = append(found, Loosening{Span: c.BundlesSpan, What: FewerRules(root)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(earlier.Schemas)) {
		if c.Schemas[name] == "" {
			found = append(found, Loosening{Span: c.SchemasSpan, What: "drops the schema of " + lint.Quote(name)})
		}
	}
	return found
}

// FewerRules is the What of a loosening of a bundle's kind or specs.
func FewerRules(root string) string { return "applies fewer rules to " + lint.Quote(root) }

// Matcher returns the test for the paths that one pattern of a config covers.
func Matcher(pattern string) func(path string) bool {
	patterns := source.ParsePatterns("", asIgnoreLine(pattern))
	return func(path string) bool { return patterns.Covers(path, false) }
}

// asIgnoreLine also takes "./docs" for a path from the root, which .gitignore's syntax does not.
func asIgnoreLine(pattern string) string {
	if rest, isRelative := strings.CutPrefix(pattern, "./"); isRelative {
		return "/" + rest
	}
	return pattern
}

// MayCover reports whether a pattern of a config could cover any path in a folder, now or later.
func MayCover(pattern, dir string) bool {
	pattern = strings.TrimSuffix(asIgnoreLine(strings.TrimPrefix(pattern, "!")), "/")
	if !strings.Contains(pattern, "/") {
		return true // it matches at any depth
	}
	globs := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	names := strings.FieldsFunc(dir, func(r rune) bool { return r == '/' })
	for i := range min(len(globs), len(names)) {
		if globs[i] == "**" {
			return true
		}
		if !Matcher("/" + globs[i])(names[i]) {
			return false
		}
	}
	return true
}

// Applying returns a text that is the same for two paths if the same overrides apply to them.
func (c *Config) Applying(path string) string {
	applies := make([]byte, len(c.Overrides))
	for i, override := range c.Overrides {
		if override.patterns.Covers(path, false) {
			applies[i] = 1
		}
	}
	return string(applies)
}
