name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  download:
    strategy:
      fail-fast: false
      matrix:
        # A download runs on the system that built it and on later ones, so these are old ones.
        system: [windows-2022, macos-14, ubuntu-22.04]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false # tests compare the bytes of sample files
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Windows'
        run: choco install --no-progress make nsis
      - run: make PYTHON=python test
      - run: make PYTHON=python download ARGS=--every-lesson
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/ml-explorer-*.*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: download
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ml-explorer-* --draft --repo "$GITHUB_REPOSITORY" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
