# Pushing a tag such as v0.2.0 publishes a release. Started by hand, it only builds and tries one.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4

      - name: The tag is the crate's version
        if: github.ref_type == 'tag'
        run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" <(head -n 5 Cargo.toml)

      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'

      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup override set 1.95
          scripts/release dist

      - name: Try the archive and the wheel in a clean environment
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends libclang-dev zlib1g-dev
          scripts/check-install dist

      - name: Try the wheel
        if: runner.os != 'Linux'
        run: |
          python -m pip install --no-index dist/*.whl
          bindgen-multi --spec tests/fixtures/tank/tank.yaml --out "$RUNNER_TEMP/tank"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  github:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true

      - name: Publish the archives and the wheels
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.' dist/*

  pypi:
    # Set this repository variable once the name is yours on PyPI, and this workflow is its trusted publisher.
    if: github.event_name == 'push' && vars.PUBLISH_TO_PYPI == 'true'
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: all
          merge-multiple: true

      - run: mkdir dist && mv all/*.whl dist

      - uses: pypa/gh-action-pypi-publish@release/v1
