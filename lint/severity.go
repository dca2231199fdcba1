package lint

import "slices"

// Severity is how much a finding matters.
type Severity uint8

// The severities, from the least.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

// SeverityNames are the names of the severities, by value.
var SeverityNames = []string{"off", "note", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// ParseSeverity returns the severity of a name.
func ParseSeverity(name string) (Severity, bool) {
	at := slices.Index(SeverityNames, name)
	return Severity(max(at, 0)), at >= 0
}
