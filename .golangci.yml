version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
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
    # The "may import" column of the layout in docs/development.md. Lax lists
    # allow what they do not deny, and the longer prefix wins.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/*/*.go", "!**/internal/catalogue/*.go", "!**/internal/bench/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - &format {pkg: github.com/vivarium-tools/genindex/internal/format/, desc: a lower row of the layout}
            - &catalogue {pkg: github.com/vivarium-tools/genindex/internal/catalogue, desc: a lower row of the layout}
            - &slug {pkg: github.com/vivarium-tools/genindex/slug, desc: a lower row of the layout}
            - &recipe {pkg: github.com/vivarium-tools/genindex/recipe, desc: a lower row of the layout}
            - &index {pkg: github.com/vivarium-tools/genindex/index, desc: a lower row of the layout}
            - &genindex {pkg: github.com/vivarium-tools/genindex/internal/genindex/, desc: only for the genindex command}
            - &verdict {pkg: github.com/vivarium-tools/genindex/internal/verdict/, desc: only for the verdict command}
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          deny: [*catalogue, *slug, *recipe, *index, *genindex, *verdict]
        catalogue:
          list-mode: lax
          files: ["**/internal/catalogue/**", "!$test"]
          deny: [*recipe, *index, *genindex, *verdict]
        api:
          list-mode: lax
          files: ["**/slug/*.go", "**/recipe/*.go", "**/index/*.go", "!$test"]
          deny: [*genindex, *verdict]
        genindex:
          list-mode: lax
          files: ["**/internal/genindex/**", "**/cmd/genindex/*.go"]
          deny: [*verdict]
        verdict:
          list-mode: lax
          files: ["**/internal/verdict/**", "**/cmd/verdict/*.go", "!**/cmd/verdict/staged_test.go"] # it opens what genindex stages
          deny: [*genindex]
        product:
          list-mode: lax
          files: ["$all", "!**/internal/bench/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - {pkg: github.com/vivarium-tools/genindex/internal/testkit, desc: only for development}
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
