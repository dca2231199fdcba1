package suggest

import "testing"

func TestSpelledOut(t *testing.T) {
	candidates := []string{
		"implement-crud-operations", "put-operation", "evaluation-and-monitoring", "general-configurations",
		"syntax-1", "syntax-2", "a-key-covers-all-of-the-instructions", "get_user_by_id", "get-user-by-id-again",
	}
	for name, want := range map[string]string{
		"CRUD-operations":       "implement-crud-operations",
		"eval-and-monitoring":   "evaluation-and-monitoring",
		"get-user-by-id":        "get_user_by_id",
		"ledger-configurations": "",
		"operations-crud":       "",
		"syntax":                "",
		"instructions":          "",
		"gen":                   "",
		"--":                    "",
	} {
		if got, found := SpelledOut(name, candidates); got != want || found != (want != "") {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
