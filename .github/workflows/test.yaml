name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-integration]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # A test installs from the checkout's git URL.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - if: matrix.target == 'test-integration'
        uses: mamba-org/setup-micromamba@v2
      - run: make ${{ matrix.target }}
