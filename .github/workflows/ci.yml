name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The tests start Slurm, sshd and containers, which takes root and a few privileges.
    container:
      image: rust:1-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            ~/.cache/pip
          key: downloads-${{ hashFiles('Cargo.lock', '.ci/linters.txt') }}
          restore-keys: downloads-
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          apt-get update && apt-get install -y python3-pip python3-venv
          # Skyward needs a newer Python than Debian's.
          micromamba create -y -p /opt/python312 -c conda-forge python=3.12
          ln -s /opt/python312/bin/python3.12 /usr/local/bin/
          rustup component add clippy rustfmt
          git config --global --add safe.directory "$PWD"
      - run: .ci/run
