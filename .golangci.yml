version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecksumtype
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # The rows of the layout in docs/development.md. Lax lists
    # allow what they do not deny, and the longer prefix wins.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/{finding,disk,git,cli}/**", "**/slug/*.go", "!$test"]
          deny:
            - {pkg: github.com/vivarium-tools/genindex/internal/format/, desc: a later row of the layout}
            - &recipe {pkg: github.com/vivarium-tools/genindex/recipe, desc: a later row of the layout}
            - &index {pkg: github.com/vivarium-tools/genindex/index, desc: a later row of the layout}
            - &catalogue {pkg: github.com/vivarium-tools/genindex/internal/catalogue, desc: a later row of the layout}
            - &genindex {pkg: github.com/vivarium-tools/genindex/internal/genindex/, desc: only for the genindex command}
            - &verdict {pkg: github.com/vivarium-tools/genindex/internal/verdict/, desc: only for the verdict command}
        format-and-recipe:
          list-mode: lax
          files: ["**/internal/format/**", "**/recipe/*.go", "!$test"]
          deny: [*recipe, *index, *catalogue, *genindex, *verdict]
        index:
          list-mode: lax
          files: ["**/index/*.go", "!$test"]
          deny: [*catalogue, *genindex, *verdict]
        catalogue:
          list-mode: lax
          files: ["**/internal/catalogue/**", "!$test"]
          deny: [*genindex, *verdict]
        genindex:
          list-mode: lax
          files: ["**/internal/genindex/**", "**/cmd/genindex/*.go"]
          deny: [*verdict]
        verdict:
          list-mode: lax
          files: ["**/internal/verdict/**", "**/cmd/verdict/*.go", "!$test"]
          deny: [*genindex]
        product:
          list-mode: lax
          files: ["$all", "!**/internal/bench/**", "!**/internal/testkit/**", "!**/*test/*.go", "!$test"]
          deny:
            - {pkg: github.com/vivarium-tools/genindex/internal/testkit, desc: only for development}
    lll: {line-length: 120, tab-width: 4}
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test: {begin: false}
      tb: {name: false}
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
