version: 2
project_name: genindex

before:
  hooks:
    - go run ./npm -notices THIRD_PARTY_NOTICES.txt

builds:
  - &build
    id: genindex
    binary: genindex
    main: ./cmd/genindex
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/vivarium-tools/genindex/internal/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: verdict
    binary: verdict
    main: ./cmd/verdict

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, THIRD_PARTY_NOTICES.txt, docs]

release:
  prerelease: auto

checksum:
  name_template: checksums.txt
