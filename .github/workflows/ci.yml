name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          path: genindex
          persist-credentials: false

      # Some tests compare with the real catalogue, which they find beside the checkout.
      - uses: actions/checkout@v5
        with:
          repository: aletheia-works/vivarium
          path: shared/vivarium
          fetch-depth: 0
          persist-credentials: false
      - run: |
          git -C shared/vivarium checkout e450f72
          git -C shared/vivarium ls-files src >shared/vivarium-files.txt

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache-dependency-path: genindex/go.sum

      # The tests take the runner's own docker-buildx, and micromamba is needed only without that.
      - run: .ci/run
        working-directory: genindex
        env:
          GENINDEX_MAY_LACK: vivarium-later # it is pieced together from several commits

      - name: Check the example catalogue with the action
        uses: ./genindex
        with:
          root: genindex/testdata/catalogue

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go test -short ./...
