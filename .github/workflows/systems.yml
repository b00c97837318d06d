# Tests Snout on each system.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-latest
            game: truffle-hunt
          - system: macos
            runner: macos-latest
            game: truffle-hunt.app/Contents/MacOS/truffle-hunt
          - system: windows
            runner: windows-latest
            game: truffle-hunt.exe
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup update --no-self-update stable && rustup default stable
      - name: Install a display for the tests that open a window
        if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb xdotool openbox x11-xkb-utils mesa-vulkan-drivers \
            libegl1 libegl-mesa0 libgl1-mesa-dri libxkbcommon-x11-0 libxcursor1 libxi6
      - name: Test
        run: cargo test --workspace --locked
      - name: Run the tests that open a window
        if: matrix.system == 'linux'
        run: cargo test --locked --test window --test recording -- --ignored --skip no_sound_device
      - name: Build the runtime
        run: cargo build --release --locked
      - name: Export the maze game, and play it
        env:
          GAME: ${{ matrix.game }}
        run: |
          target/release/snout export . -o dist/truffle-hunt
          expected=$(target/release/snout . --headless --ticks 600 --hash)
          exported=$("dist/$GAME" --headless --ticks 600 --hash)
          test "$exported" = "$expected"
