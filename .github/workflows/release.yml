# Publishes a version tag: the packages on npm, then the archives on GitHub.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # Nothing goes out unless all of it can. npm gives a token for a package only to a workflow that it trusts.
  credentials:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      id-token: write
    steps:
      - name: Check that npm will take the packages
        id: credentials
        shell: bash
        run: |
          registry=$(npm config get registry)
          host=${registry#*//}
          identity=$(curl --fail --silent --show-error --header "Authorization: Bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" \
            "$ACTIONS_ID_TOKEN_REQUEST_URL&audience=npm:${host%%/*}" | jq --raw-output .value)
          for name in genindex{,-{darwin,linux,win32}-{arm64,x64}}; do
            if ! curl --fail --silent --show-error --output /dev/null --request POST --header "Authorization: Bearer $identity" \
              "${registry%/}/-/npm/v1/oidc/token/exchange/package/@vivarium-tools%2f$name"; then
              echo "::error::@vivarium-tools/$name does not trust this workflow, or its trust has expired unused; see Releases in docs/development.md"
              exit 1
            fi
          done

  # The tarballs are built here and published as they are: an artefact would lose their run bits.
  packages:
    needs: [test, credentials]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write # for trusted publishing, and for provenance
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
              if ! npm publish "./$file" --provenance --access public ${tag:+--tag "$tag"}; then
                echo "::error::npm did not take $file. After a 403, check that its trusted publisher has --allow-publish; see Releases in docs/development.md"
                exit 1
              fi
            fi
          done

  # Only publishing shows whether npm lets this workflow publish, so the archives wait for that.
  archives:
    needs: packages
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
