name: genindex check
description: Fail, with annotations, unless a Vivarium catalogue's committed index is current.

inputs:
  root:
    description: The tree, from the workspace.
    default: "."
  args:
    description: More flags for "genindex check", split at white space.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    # Built from the action's own source, so that the caller's pin holds.
    - name: Build genindex
      id: build
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/genindex-bin/" ./cmd/genindex

    - name: Check the index
      id: check
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a args <<<"$ARGS" || true
        "$RUNNER_TEMP/genindex-bin/genindex" check --format github "--root=$ROOT" "${args[@]}"
