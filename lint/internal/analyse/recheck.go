package analyse

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
)

// Recheck returns the findings of a side, without those that the commits of its branch explain. See lint.Branch.
func Recheck(findings []*lint.Finding, now *load.Side, forks, own []*load.Side) ([]*lint.Finding, error) {
	var standing []*lint.Finding
	for _, f := range findings {
		stands := true
		if f.Recheck != nil {
			root, _ := now.RootOf(f.Path)
			branch := lint.Branch{Forks: bundlesAt(root, forks), Own: bundlesAt(root, own)}
			pass := lint.Pass{Rule: f.Rule}
			if err := pass.Run(f.Path, func() { stands = f.Recheck(branch) }); err != nil {
				return nil, err
			}
		}
		if stands {
			standing = append(standing, f)
		}
	}
	return standing, nil
}

// bundlesAt returns each side's bundle at a root. A side that has only one bundle may have it at another.
func bundlesAt(root string, sides []*load.Side) []*bundle.Bundle {
	var bundles []*bundle.Bundle
	for _, side := range sides {
		if b := side.Bundle(root); b != nil {
			bundles = append(bundles, b.Bundle)
		} else if len(side.Bundles) == 1 {
			bundles = append(bundles, side.Bundles[0].Bundle)
		}
	}
	return bundles
}
