# Publishes a version tag: archives on GitHub, then the packages on npm.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # Nothing goes out unless all of it can. npm trusts a workflow only for a package
  # that exists, so the first release needs the secret NPM_TOKEN.
  credentials:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Check that npm will take the packages
        id: credentials
        shell: bash
        run: |
          if [[ -n $NPM_TOKEN ]]; then
            registry=$(npm config get registry)
            npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
            npm whoami || { echo "::error::npm does not accept the secret NPM_TOKEN; make a new one"; exit 1; }
            exit 0
          fi
          for name in @vivarium-tools/genindex{,-{darwin,linux,win32}-{arm64,x64}}; do
            if ! npm view "$name" name >/dev/null; then
              echo "::error::$name is not on npm yet, so it cannot trust this workflow; set the secret NPM_TOKEN for its first release"
              exit 1
            fi
          done

  archives:
    needs: [test, credentials]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}

  # The tarballs are built here and published as they are: an artefact would lose their run bits.
  packages:
    needs: archives
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write # for provenance
    env:
      NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24

      - run: go run ./npm -version "$GITHUB_REF_NAME" -out "$RUNNER_TEMP/npm"

      - name: Log in, unless the packages trust this workflow
        if: env.NPM_TOKEN != ''
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"

      # The main package goes last, so that nobody installs it without its binaries.
      - name: Publish
        id: publish
        shell: bash
        run: |
          cd "$RUNNER_TEMP/npm"
          version=${GITHUB_REF_NAME#v}
          # Only without --tag does npm refuse to move "latest" back to an older version.
          tag=
          [[ $version != *-* ]] || tag=next
          for file in vivarium-tools-genindex-[a-z]*-"$version".tgz "vivarium-tools-genindex-$version.tgz"; do
            name=${file#vivarium-tools-}
            # A second try of this job goes on where the first has stopped.
            if [[ -z $(npm view "@vivarium-tools/${name%-"$version".tgz}@$version" version 2>/dev/null) ]]; then
              npm publish "./$file" --provenance --access public ${tag:+--tag "$tag"}
            fi
          done
