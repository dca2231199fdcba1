version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule:
      interval: monthly
    groups:
      go:
        patterns: ["*"]
    ignore:
      # actionlint v1.7.12 compiles only with v4.0.0-rc.3. Raise the two together, by hand.
      - dependency-name: go.yaml.in/yaml/v4
      - dependency-name: github.com/rhysd/actionlint
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
