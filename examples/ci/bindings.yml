# Copy to .github/workflows/ in a repository that has a bindgen-multi.yaml and the packages generated from it.
name: Bindings

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Set these two repository variables: the address of the repository that publishes bindgen-multi's releases, and a
  # version such as 0.1.0. Keep to one version, since another may generate other bytes.
  TOOL_URL: ${{ vars.BINDGEN_MULTI_URL }}
  TOOL_VERSION: ${{ vars.BINDGEN_MULTI_VERSION }}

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

      - name: Install bindgen-multi
        run: |
          cd "$RUNNER_TEMP"
          name=bindgen-multi-$TOOL_VERSION-$(uname -m)-unknown-linux-gnu
          curl --fail --silent --show-error --location --remote-name-all \
            "$TOOL_URL/releases/download/v$TOOL_VERSION/$name.tar.gz"{,.sha256}
          sha256sum --check "$name.tar.gz.sha256"
          tar -xzf "$name.tar.gz"
          echo "$PWD/$name" >>"$GITHUB_PATH"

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
