package document

import "strings"

// textMarks returns the offsets of the `?` and `:` that YAML 1.2 takes for text, and that yaml.v3 would take for
// indicators between brackets, as in `[a?b]` and `[::1]`. It may add some outside brackets, which are text as well.
func textMarks(text string) []int {
	if !strings.ContainsAny(text, "[{") {
		return nil
	}
	var marks []int
	var previous byte // the last one that is not white space
	startsLine := true
	for at := range len(text) {
		c := text[at]
		if isWordByte(c) {
			previous, startsLine = c, false
			continue
		}
		standsAlone := at+1 == len(text) || isYAMLSpace(text[at+1])
		startsItem := previous == '[' || previous == '{' || previous == ','
		startsValue := previous == ':' && text[at-1] != ':'
		switch c {
		case ' ', '\t':
			continue
		case '\r', '\n':
			startsLine = true
			continue
		case '?':
			startsKey := standsAlone && (startsLine || startsItem || startsValue)
			if !startsKey {
				marks = append(marks, at)
			}
		case ':':
			endsItem := standsAlone || strings.IndexByte(",[]{}", text[at+1]) >= 0
			if !endsItem && (startsItem || startsValue) {
				marks = append(marks, at)
			}
		}
		previous = c
		startsLine = startsLine && standsAlone && (c == '-' || c == '?' || c == ':')
	}
	return marks
}
