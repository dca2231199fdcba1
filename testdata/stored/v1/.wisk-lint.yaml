bundles:
  - path: knowledge
    kind: wisk
exclude: ["**/README.md"]
rules:
  lineage/*: error
  run/abandoned: off
overrides:
  - paths: ["knowledge/imported/**"]
    rules: {link/broken: note}
    reason: these link to the old wiki
schemas:
  Incident: incident.json
