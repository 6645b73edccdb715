paths:
  .github/workflows/vivarium-verdict.yml:
    ignore:
      # GitHub has these two properties of "job", and actionlint does not know them yet.
      - 'property "workflow_(repository|sha)" is not defined in object type'
