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
  tests:
    name: .ci/run
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Debian 12 has the oldest supported servers, PostgreSQL 15 and RabbitMQ 3.10, and micromamba
    # installs the newest, 18 and 4.2. The script asserts both pairs.
    container:
      image: rust:1.95.0-bookworm
      # Tests wait for orphaned servers to be reaped, and Chromium needs shared memory.
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  # On the runner itself, which has the container engine.
  packages:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [scripts/check-install, scripts/check-containers]
    steps:
      - uses: actions/checkout@v5
        with:
          # Cargo installs from this clone, and needs a whole one for that.
          fetch-depth: 0
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: bash ${{ matrix.script }}
      - if: matrix.script == 'scripts/check-install'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          if-no-files-found: error
          path: |
            target/dist/*.crate
            target/dist/*.tar.gz
            target/dist/*.whl
            target/dist/SHA256SUMS
