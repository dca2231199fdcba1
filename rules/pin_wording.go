package rules

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

const lacksRequired = "lacks the required "

// describeShortfall says how something asks for less, as in "lacks … and also allows …".
// It is empty without lapses.
func describeShortfall(lapses []bundle.Lapse) lint.Phrase {
	const most = 6 // frozen, like the codes
	var texts, codes []string
	for i, lapse := range lapses[:min(len(lapses), most)] {
		phrase := describeLapse(lapse)
		if i > 0 && lapses[i-1].Kind == bundle.NotRequired {
			phrase.Text = strings.TrimPrefix(phrase.Text, lacksRequired)
		}
		texts = append(texts, phrase.Text)
		codes = append(codes, phrase.Code)
	}
	if len(lapses) > most {
		texts = append(texts, "more")
		codes = append(codes, "more")
	}
	return lint.Phrase{Text: strings.Join(texts, " and "), Code: strings.Join(codes, " and ")}
}

func describeLapse(lapse bundle.Lapse) lint.Phrase {
	isOfStates := lapse.Name == bundle.FieldAllowedStates.Name()
	text, code := quote(lapse.Value), lint.QuoteCode(lapse.Value)
	switch {
	case lapse.Kind == bundle.NotRequired:
		return lint.Phrase{
			Text: lacksRequired + describeRequirement(bundle.Requirement{Type: lapse.Name, Kind: lapse.Value}),
			Code: "lacks the required " + lapse.Name + " of kind " + code,
		}
	case lapse.Kind == bundle.Unlimited && isOfStates:
		return lint.Phrase{Text: "allows any result state", Code: "allows any result state"}
	case lapse.Kind == bundle.Unlimited:
		return lint.Phrase{Text: "sets no limit on " + lapse.Name, Code: "any " + lapse.Name}
	case lapse.Kind == bundle.Lowered:
		return lint.Phrase{Text: "has a looser access " + lapse.Name + " than " + text, Code: "below " + code}
	case isOfStates:
		return lint.Phrase{Text: "also allows the result state " + text, Code: "also allows the result state " + code}
	default:
		return lint.Phrase{Text: "also allows " + text + " in " + lapse.Name, Code: lapse.Name + " " + code}
	}
}

func describeRequirement(r bundle.Requirement) string { return r.Type + " of kind " + quote(r.Kind) }
