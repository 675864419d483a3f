# A tag such as v0.2.0 builds the app for each system, and drafts a release that holds the three.
name: release

on:
  push:
    tags: ["v*"]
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
        include:
          - name: windows
            runner: windows-latest
            program: dist/Buckler/Buckler.exe
            pack: 7z a Buckler-windows.zip Buckler
          - name: macos
            runner: macos-latest
            program: dist/Buckler.app/Contents/MacOS/Buckler
            pack: ditto -c -k --keepParent Buckler.app Buckler-macos.zip
          - name: linux
            runner: ubuntu-22.04 # the bundle needs a C library at least as new as its builder's
            program: dist/Buckler/Buckler
            pack: tar czf Buckler-linux.tar.gz Buckler
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build
        run: |
          python -m pip install ".[app]"
          python -m PyInstaller --noconfirm app/buckler.spec
      - name: Test the bundle
        env:
          BUCKLER_APP: ${{ matrix.program }}
        run: |
          python -m pip install hypothesis pytest
          python -m pytest tests/cli/test_launcher.py
      - name: Pack
        working-directory: dist
        run: ${{ matrix.pack }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/Buckler-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" Buckler-* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
