name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/compatcheck
        with:
          command: report
          directory: internal/dev/selfcheck
          release: ${{ github.ref_name }}
          fetch-token: ${{ github.token }}

  archives:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: go run ./internal/dev/dist -version "$GITHUB_REF_NAME" -out dist
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: dist

  # The only job that can write, and it runs none of the repository's code.
  publish:
    needs: [report, archives]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
          path: dist
      - uses: actions/download-artifact@v8
        with:
          name: compatcheck-report
          path: report
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/* report/compatcheck-report.html report/compatcheck-result.json
