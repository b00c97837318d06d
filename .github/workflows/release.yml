# Makes a download for each system that holds the runtimes of all the others, and drafts a release of them for a tag.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  runtime:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system == 'macos' && 'macos-latest' || 'ubuntu-latest' }}
    timeout-minutes: 90
    strategy:
      matrix:
        system: [web, windows, linux, macos]
    env:
      SNOUT_INSTALL: 1
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup update --no-self-update stable && rustup default stable
      - if: matrix.system == 'web' || matrix.system == 'linux'
        uses: mamba-org/setup-micromamba@v2
      - run: tools/runtime ${{ matrix.system }}
      - if: matrix.system == 'linux'
        run: .ci/linux release && tools/licences --check
      - uses: actions/upload-artifact@v4
        with:
          name: runtime-${{ matrix.system }}
          path: target/release/runtimes/*
          if-no-files-found: error

  downloads:
    needs: runtime
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: runtime-*
          merge-multiple: true
          path: runtimes
      - run: tools/downloads runtimes dist
      - name: Export the maze game for every system, from a download
        run: |
          unzip -q dist/snout-linux.zip -d unpacked
          for system in web windows linux macos; do
            unpacked/snout/snout export . --for "$system" -o "exports/$system.zip"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: dist/*
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
