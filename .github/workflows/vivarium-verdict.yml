# Verifies a Vivarium reproduction of any layer in the calling repository's CI.
# See docs/workflows.md.
name: Vivarium verdict

on:
  workflow_call:
    inputs:
      slug:
        description: A recipe from the index. Give this or manifest.
        type: string
        default: ""
      manifest:
        description: The path of a manifest.toml in the calling repository.
        type: string
        default: ""
      build:
        description: Build the manifest's dockerfile, and run that in place of its image.
        type: boolean
        default: false
      image:
        description: An image to run in place of the slug's own.
        type: string
        default: ""
      expected_verdict:
        description: reproduced, unreproduced or any. If empty, what the index or the manifest expects.
        type: string
        default: ""
      timeout_minutes:
        description: The time for the image or the page, any pull included.
        type: number
        default: 5
      engine_args:
        description: Options for the container engine, split at white space.
        type: string
        default: ""
      unreproduced_exit:
        description: The exit codes that mean a fix, such as 1,3.
        type: string
        default: "1"
      artifact_name:
        description: The name of the artefact, which must differ between the jobs of a matrix. If empty, verdict-<slug>-<run_id>.
        type: string
        default: ""
      runs_on:
        description: The label of the runner.
        type: string
        default: ubuntu-latest

permissions:
  contents: read
  packages: read

jobs:
  verdict:
    runs-on: ${{ inputs.runs_on }}
    # Longer than timeout_minutes, in steps because expressions cannot add.
    timeout-minutes: ${{ inputs.timeout_minutes <= 15 && 30 || inputs.timeout_minutes <= 105 && 120 || 7200 }}
    defaults:
      run:
        shell: bash
    steps:
      # Without these two, the second checkout would take the caller's repository, and build that.
      - name: Check that the runner says where this workflow is from
        id: origin
        env:
          REPOSITORY: ${{ job.workflow_repository }}
          COMMIT: ${{ job.workflow_sha }}
        run: |
          if [[ -z $REPOSITORY || -z $COMMIT ]]; then
            echo '::error::This runner has no job.workflow_repository or job.workflow_sha, so verdict cannot be built. Use the action vivarium-tools/genindex, and run "verdict capture" yourself.'
            exit 2
          fi

      - uses: actions/checkout@v5
        with:
          path: caller
          persist-credentials: false

      # The commit that the caller pinned is also the one that is built.
      - uses: actions/checkout@v5
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: tool
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable # go.mod names the oldest, which lacks security fixes
          cache-dependency-path: tool/go.sum

      - name: Build verdict
        working-directory: tool
        run: go install ./cmd/verdict

      - name: Log in, for private images
        id: login
        if: inputs.image == '' || startsWith(inputs.image, 'ghcr.io/')
        # A page or a public image runs without it.
        continue-on-error: true
        env:
          TOKEN: ${{ github.token }}
        run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"

      - name: Capture the verdict
        id: verdict
        working-directory: caller
        env:
          SLUG: ${{ inputs.slug }}
          MANIFEST: ${{ inputs.manifest }}
          BUILD: ${{ inputs.build }}
          IMAGE: ${{ inputs.image }}
          EXPECTED_VERDICT: ${{ inputs.expected_verdict }}
          TIMEOUT_MINUTES: ${{ inputs.timeout_minutes }}
          ENGINE_ARGS: ${{ inputs.engine_args }}
          UNREPRODUCED_EXIT: ${{ inputs.unreproduced_exit }}
        run: |
          read -r -d '' -a engine_args <<<"$ENGINE_ARGS" || true
          verdict capture --pull always --timeout "${TIMEOUT_MINUTES}m" "--build=${BUILD:-false}" \
            ${SLUG:+"--slug=$SLUG"} ${MANIFEST:+"--manifest=$MANIFEST"} ${IMAGE:+"--image=$IMAGE"} \
            ${EXPECTED_VERDICT:+"--expect=$EXPECTED_VERDICT"} "${engine_args[@]/#/--engine-arg=}" \
            ${UNREPRODUCED_EXIT:+"--unreproduced-exit=$UNREPRODUCED_EXIT"} --out "$RUNNER_TEMP/vivarium/verdict.json"

      # A self-hosted runner would keep the token for its next job.
      - name: Log out
        if: ${{ always() && steps.login.outcome == 'success' }}
        run: docker logout ghcr.io

      - name: Name the result
        id: result
        if: ${{ !cancelled() }}
        working-directory: caller
        env:
          SLUG: ${{ inputs.slug }}
          MANIFEST: ${{ inputs.manifest }}
        run: |
          result="$RUNNER_TEMP/vivarium/verdict.json"
          [ -f "$result" ] || exit 0
          if grep -q '^  "conforms":' "$result"; then
            mv "$result" "$RUNNER_TEMP/vivarium/page-report.json"
          fi
          if [ -n "$MANIFEST" ]; then
            SLUG=$(sed -nE "/^[^a-z#]*slug[\"' ]*=/{s/^[^=]*=[^a-z0-9]*([a-z0-9-]+).*/\1/p;q;}" <"$MANIFEST")
          fi
          SLUG=${SLUG//[^a-z0-9-]/}
          echo "name=verdict-${SLUG:-image}-$GITHUB_RUN_ID" >>"$GITHUB_OUTPUT"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.result.outputs.name != '' }}
        with:
          name: ${{ inputs.artifact_name || steps.result.outputs.name }}
          path: ${{ runner.temp }}/vivarium
          retention-days: 30
