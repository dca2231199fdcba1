package assets

import "sync"

// ActionInputs maps each input of action.yml to the values that it takes; to none if it takes any text.
var ActionInputs = sync.OnceValue(func() map[string][]string { return *decode[map[string][]string]("action.json") })
