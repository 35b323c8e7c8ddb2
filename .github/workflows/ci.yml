name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.command }} on ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [test, package]
        system: [linux, windows, macos]
        include:
          # The test command installs Debian's engines as root. A package needs the C library that it
          # was built with or a later one, so this also keeps it working on older desktops.
          - { system: linux, runner: ubuntu-latest, container: "python:3.11-bookworm" }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    defaults:
      run:
        shell: bash
    steps:
      - name: Let Git make links, and use a folder that another user owns
        run: |
          git config --global core.symlinks true
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        if: ${{ !matrix.container }}
        with:
          python-version: "3.13"
      # With CI=true a missing engine fails its tests, and only on Linux can the engines be installed.
      - name: Run dev.py ${{ matrix.command }}
        run: CI=${{ matrix.system == 'linux' }} python dev.py ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        if: matrix.command == 'package'
        with:
          name: spritewright-${{ matrix.system }}
          path: |
            dist/*.zip
            dist/*.tar.gz
          if-no-files-found: error
