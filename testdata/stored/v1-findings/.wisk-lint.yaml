bundles: [knowledge, notes]
