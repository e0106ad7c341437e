# Each job is one script, which runs the same on any machine.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: 1.95.0
  CARGO_INCREMENTAL: 0

jobs:
  check:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/check-install, scripts/check-containers]
    steps:
      - uses: actions/checkout@v5
        with:
          # Cargo installs from this clone, and needs a whole one for that.
          fetch-depth: 0
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: matrix.script == '.ci/run'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash ${{ matrix.script }}
      - if: matrix.script == 'scripts/check-install'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          if-no-files-found: error
          path: |
            target/dist/*.crate
            target/dist/*.tar.gz
            target/dist/SHA256SUMS
