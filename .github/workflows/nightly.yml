name: Nightly

on:
  schedule:
    - cron: 23 2 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The readers of compatcheck's own stored files.
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/compatcheck
        with:
          command: fuzz
          directory: internal/dev/selfcheck
          time: 20m
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/compatcheck
        with:
          command: merge
          directory: internal/dev/selfcheck
