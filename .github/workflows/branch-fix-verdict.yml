# Shows whether a branch's image fixes a layer 2 bug. Copy this file into your
# repository, and start it from the Actions tab.
name: Branch fix verdict

on:
  workflow_dispatch:
    inputs:
      slug:
        description: The layer 2 recipe.
        type: string
        required: true
      branch_image:
        description: The image built from the branch.
        type: string
        required: true
      expected_verdict:
        description: What the branch should give.
        type: choice
        options: [unreproduced, reproduced, any]
        default: unreproduced
      original_image:
        description: An image for the original verdict. If empty, the published snapshot.
        type: string
        default: ""
      unreproduced_exit:
        description: The exit codes that mean a fix, such as 1,3.
        type: string
        default: "1"
      artifact_name:
        description: The name of the artefact. If empty, branch-fix-verdict-<slug>-<run_id>.
        type: string
        default: ""

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # In a Vivarium tree, slugs are looked up in the tree's own index.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Install verdict
        env:
          VERSION: latest # pin a tag or a commit here
        run: go install "github.com/vivarium-tools/genindex/cmd/verdict@$VERSION"

      - name: Compare the verdicts
        id: verdict
        shell: bash
        env:
          SLUG: ${{ inputs.slug }}
          BRANCH_IMAGE: ${{ inputs.branch_image }}
          EXPECTED_VERDICT: ${{ inputs.expected_verdict }}
          ORIGINAL_IMAGE: ${{ inputs.original_image }}
          UNREPRODUCED_EXIT: ${{ inputs.unreproduced_exit }}
        run: |
          verdict compare --pull always "--slug=$SLUG" "--branch-image=$BRANCH_IMAGE" "--expect=$EXPECTED_VERDICT" \
            ${ORIGINAL_IMAGE:+"--original-image=$ORIGINAL_IMAGE"} ${UNREPRODUCED_EXIT:+"--unreproduced-exit=$UNREPRODUCED_EXIT"} \
            --out "$RUNNER_TEMP/vivarium"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ inputs.artifact_name || format('branch-fix-verdict-{0}-{1}', inputs.slug, github.run_id) }}
          path: ${{ runner.temp }}/vivarium
          if-no-files-found: ignore
          retention-days: 30
