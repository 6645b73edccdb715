name: genindex
description: Install genindex and verdict, and by default check that a Vivarium catalogue's committed index is current.

inputs:
  command:
    description: The command of genindex to run, such as check, lint or validate; "generate" for plain genindex. If empty, nothing is run.
    default: check
  root:
    description: The tree, from the workspace.
    default: "."
  args:
    description: More flags and arguments for the command, split at white space.
    default: ""
  base:
    description: A git ref. If given, "genindex diff" also compares the tree with the index of that ref.
    default: ""
  base_index:
    description: Where that ref has its index, from the root of the tree.
    default: docs/site/public/api/recipes.json

runs:
  using: composite
  steps:
    # Built from the action's own source, so that the caller's pin holds. go.mod names the oldest
    # Go that will do, which lacks security fixes. So this takes a later one, and puts none on PATH.
    - name: Install genindex and verdict
      id: build
      shell: bash
      run: |
        unset GOROOT GOOS GOARCH GOFLAGS
        oldest=go$(sed -n 's/^go //p' "$GITHUB_ACTION_PATH/go.mod")
        go=
        for candidate in go "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin/go; do
          version=$(GOTOOLCHAIN=local "$candidate" env GOVERSION 2>/dev/null) || continue
          if [[ -z $go && $(printf '%s\n' "$version" "$oldest" | sort -V | tail -n 1) != "$oldest" ]]; then
            go=$candidate
          fi
        done
        if [[ -z $go ]]; then
          case $RUNNER_ARCH in X64) arch=amd64 ;; *) arch=arm64 ;; esac
          case $RUNNER_OS in Linux) file=linux-$arch.tar.gz ;; macOS) file=darwin-$arch.tar.gz ;; *) file=windows-$arch.zip ;; esac
          newest=$(curl --fail --silent --show-error --location --retry 3 'https://go.dev/VERSION?m=text')
          file=${newest%%$'\n'*}.$file
          mkdir -p "$RUNNER_TEMP/genindex-go"
          cd "$RUNNER_TEMP/genindex-go"
          curl --fail --silent --show-error --location --retry 3 --output "$file" "https://go.dev/dl/$file"
          if [[ $file == *.zip ]]; then unzip -qo "$file"; else tar -xzf "$file"; fi
          go=$PWD/go/bin/go
        fi
        GOTOOLCHAIN=local GOWORK=off CGO_ENABLED=0 "$go" build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/genindex-bin/" ./cmd/...
        echo "$RUNNER_TEMP/genindex-bin" >>"$GITHUB_PATH"

    - name: Run genindex
      id: check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ROOT: ${{ inputs.root }}
        ARGS: ${{ inputs.args }}
      run: |
        [[ -n $COMMAND ]] || exit 0
        [[ $COMMAND != generate ]] || COMMAND=
        read -r -d '' -a args <<<"$ARGS" || true
        "$RUNNER_TEMP/genindex-bin/genindex" ${COMMAND:+"$COMMAND"} --format github "--root=$ROOT" "${args[@]}"

    - name: Compare with the base
      id: diff
      if: ${{ !cancelled() && inputs.base != '' && steps.build.outcome == 'success' }}
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        BASE_INDEX: ${{ inputs.base_index }}
        COMMAND: ${{ inputs.command }}
        ROOT: ${{ inputs.root }}
        ARGS: ${{ inputs.args }}
      run: |
        # A checkout has only one commit by default.
        if ! commit=$(git -C "$ROOT" rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
          depth=
          [[ $(git -C "$ROOT" rev-parse --is-shallow-repository) == false ]] || depth=--depth=1
          # Nobody is there to type a password.
          if ! GIT_TERMINAL_PROMPT=0 GCM_INTERACTIVE=never git -C "$ROOT" fetch --quiet --no-tags $depth -- origin "${BASE#origin/}"; then
            echo '::error::The checkout lacks the base, which cannot be fetched. Check its name, or give actions/checkout "fetch-depth: 0".'
            exit 2
          fi
          commit=FETCH_HEAD
        fi
        # These commands take the settings that diff does, and no arguments.
        case $COMMAND in check | generate | "") ;; *) ARGS= ;; esac
        read -r -d '' -a args <<<"$ARGS" || true
        git -C "$ROOT" show "$commit:./$BASE_INDEX" | "$RUNNER_TEMP/genindex-bin/genindex" diff --format github "--root=$ROOT" "${args[@]}" -
