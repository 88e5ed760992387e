name: compatcheck
description: Prove that a game's old saves still load. Annotates the change, writes a job summary and keeps the results.

inputs:
  command:
    description: check (the gate), fuzz (one shard), merge (the shards of this run) or report
    default: check
  directory:
    description: The folder that holds compatcheck.yaml
    default: .
  against:
    description: For check, the git ref that released versions must not differ from, and that the summary compares with
    default: ''
  fetch-token:
    description: With this token the action fetches the commits, submodules and LFS files that the command reads. Without one the job must
    default: ''
  time:
    description: For fuzz, how long to search
    default: 20m
  shard:
    description: For check and fuzz, the part to do, as I/N
    default: 1/1
  shards-of:
    description: For merge, the command whose shards it joins, fuzz or check
    default: fuzz
  release:
    description: For report, the tag of this release. The report compares with the release before it
    default: ''
  baseline:
    description: For report, in place of release, a stored result to compare with, as a path from the directory. A missing file is passed over
    default: ''
  name:
    description: Starts the names of the artifacts, the files in them and the cache. Give each game of a repository its own
    default: compatcheck
  go-version:
    description: The Go to install for building compatcheck. Leave it empty to use the job's own
    default: '1.26'

outputs:
  results:
    description: The folder of NAME-result.json, NAME-report.html and the other results
    value: ${{ steps.install.outputs.results }}

runs:
  using: composite
  steps:
    - if: inputs.go-version != ''
      uses: actions/setup-go@v6
      with:
        go-version: ${{ inputs.go-version }}
        cache: false

    - id: install
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        COMMAND: ${{ inputs.command }}
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"

    - if: inputs.fetch-token != ''
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        TOKEN: ${{ inputs.fetch-token }}
        AGAINST: ${{ inputs.against }}
        RELEASE_TAG: ${{ inputs.release }}
      run: bash "$GITHUB_ACTION_PATH/fetch.sh"

    - if: inputs.command == 'fuzz'
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.directory }}/.compatcheck/fuzz
        key: ${{ inputs.name }}-corpus-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-corpus-

    - if: inputs.command == 'merge'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.name }}-${{ inputs.shards-of }}-*-of-*
        path: ${{ steps.install.outputs.results }}-shards

    - shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        COMMAND: ${{ inputs.command }}
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
        AGAINST: ${{ inputs.against }}
        FUZZ_TIME: ${{ inputs.time }}
        BASELINE: ${{ inputs.baseline }}
        RELEASE_TAG: ${{ inputs.release }}
        RESULTS: ${{ steps.install.outputs.results }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"

    - if: ${{ !cancelled() && ((inputs.command == 'merge' && inputs.shards-of == 'fuzz') || (inputs.command == 'fuzz' && inputs.shard == '1/1')) }}
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.directory }}/.compatcheck/fuzz
        key: ${{ inputs.name }}-corpus-${{ github.run_id }}-${{ github.run_attempt }}

    - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.install.outputs.artifact }}
        path: ${{ steps.install.outputs.results }}
        include-hidden-files: true
        overwrite: true
