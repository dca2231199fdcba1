version: 2
project_name: wisk-lint

before:
  hooks:
    # The version is kept in the source, so a tag that differs from it is refused.
    - '{{ if .IsSnapshot }}true{{ else }}grep -F ''const version = "{{ .Version }}"'' cmd/wisk-lint/version.go{{ end }}'

builds:
  - main: ./cmd/wisk-lint
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    hooks:
      post:
        - cmd: python3 .github/build_wheel.py "{{ .Path }}" {{ .Os }}/{{ .Arch }} dist/wheels
          env: ["SOURCE_DATE_EPOCH={{ .CommitTimestamp }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs/*.md]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/wheels/*.whl

changelog:
  disable: true

release:
  draft: true
  extra_files:
    - glob: dist/wheels/*.whl
