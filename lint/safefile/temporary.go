package safefile

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The name of a temporary file does not hold that of its target, which may be as long as a name can be.
const (
	temporaryPrefix = ".wisk-lint-"
	temporarySuffix = ".tmp"
	randomBytes     = 12
)

func temporaryName() string {
	random := make([]byte, randomBytes)
	_, _ = rand.Read(random) // it never fails
	return temporaryPrefix + hex.EncodeToString(random) + temporarySuffix
}

func isTemporary(name string) bool {
	digits, hasPrefix := strings.CutPrefix(name, temporaryPrefix)
	digits, hasSuffix := strings.CutSuffix(digits, temporarySuffix)
	if !hasPrefix || !hasSuffix {
		return false
	}
	random, err := hex.DecodeString(digits)
	return err == nil && len(random) == randomBytes
}

// sweeps holds a *sync.Once for each folder.
var sweeps sync.Map

// Sweep deletes the temporary files that a killed run left in a folder, unless another run is writing there.
// It looks at each folder once. Write calls it for the folder that it writes in.
func Sweep(folder string) {
	once, _ := sweeps.LoadOrStore(filepath.Clean(folder), new(sync.Once))
	once.(*sync.Once).Do(func() { sweep(folder) })
}

// sweep reports no failure: what stays does no harm, and the next run tries again.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	var found []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && isTemporary(entry.Name()) {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	if len(found) == 0 {
		return
	}
	release, alone := claimFolder(folder)
	defer release()
	if !alone {
		return
	}
	for _, path := range found {
		_ = os.Remove(path)
	}
}
