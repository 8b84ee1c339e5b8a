# Copy to .github/workflows/ in a repository that has a bindgen-multi.yaml and the packages generated from it.
name: Bindings

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Set these two repository variables. Pin a commit: another release may generate other bytes.
  TOOL_URL: ${{ vars.BINDGEN_MULTI_URL }}
  TOOL_COMMIT: ${{ vars.BINDGEN_MULTI_COMMIT }}

jobs:
  bindings:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # For a pull request, the second commit is its base.
          fetch-depth: 2

      - name: Install the compilers
        # Add your library's headers here, in the version that the packages were generated from.
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends libclang-dev r-base-dev gnat gprbuild

      - uses: julia-actions/setup-julia@v2

      - uses: actions/cache@v4
        id: tool
        with:
          path: ~/.cargo/bin/bindgen-multi
          key: bindgen-multi-ubuntu-24.04-${{ env.TOOL_COMMIT }}

      - name: Install bindgen-multi
        if: steps.tool.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "$TOOL_URL" --rev "$TOOL_COMMIT" bindgen-multi

      - name: The packages are current, and every rule matches
        run: bindgen-multi --target all --check --strict --diagnostics github

      - name: The packages agree with the C compiler
        run: bindgen-multi verify --diagnostics github

      - name: List the changes to the API
        if: github.event_name == 'pull_request'
        run: |
          git diff -z --name-only --diff-filter=M HEAD^ HEAD -- '*.bindgen-multi/*api.json' |
            while IFS= read -r -d '' outline; do
              git show "HEAD^:$outline" >"$RUNNER_TEMP/base.json"
              # Status 1 only says that there are changes.
              bindgen-multi diff "$RUNNER_TEMP/base.json" "$outline" --format markdown >>"$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
            done
