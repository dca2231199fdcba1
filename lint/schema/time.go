package schema

import (
	"strings"
	"time"
)

var timeLayouts = func() []string {
	layouts := []string{time.DateOnly, "20060102"}
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405"} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

// ParseTime reads the ISO 8601 forms that Wisk reads. No offset means UTC.
func ParseTime(text string) (time.Time, bool) {
	if text == "" {
		return time.Time{}, false
	}
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return instant, true
	}
	text = strings.ToUpper(strings.TrimSpace(text))
	if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == ' ' {
		text = strings.Replace(text, " ", "T", 1)
	}
	for _, layout := range timeLayouts {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}

// TimeForm is a way to write one of OKF's times. Its versions differ in which of them they take.
type TimeForm uint8

// The values of TimeForm.
const (
	// NoInstant is anything that names no one instant, such as a time without an offset.
	NoInstant TimeForm = iota
	// DateAlone is the start of that day in UTC.
	DateAlone
	RFC3339
	// OtherISO8601 has an offset too, but no seconds, say, or no colons.
	OtherISO8601
	// Nonstandard is an instant in neither standard, such as one with a space before its offset.
	Nonstandard
)

// ReadOKFTime returns the instant that a text names, and the form in which it does.
func ReadOKFTime(text string) (time.Time, TimeForm) {
	if len(text) == len(time.DateOnly) { // since a failure is slow
		if instant, err := time.Parse(time.DateOnly, text); err == nil {
			return instant, DateAlone
		}
	}
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return instant, RFC3339
	}
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405", "20060102T1504"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
			if instant, err := time.Parse(clock+zone, text); err == nil {
				return instant, OtherISO8601
			}
			for _, gap := range []string{" ", "T"} { // a first space has become a T
				if instant, err := time.Parse(clock+gap+zone, text); err == nil {
					return instant, Nonstandard
				}
			}
		}
	}
	return time.Time{}, NoInstant
}

// ParseOKFTime reads an instant in any TimeForm.
func ParseOKFTime(text string) (time.Time, bool) {
	instant, form := ReadOKFTime(text)
	return instant, form != NoInstant
}
