#!/usr/bin/env bash
# Runs one command in the project's folder, and leaves what it found in $RESULTS.
set -euo pipefail

result=$RESULTS/$NAME-result.json
report=$RESULTS/$NAME-report.md
mkdir -p "$RESULTS"
arguments=("$COMMAND" --write "json=$result" --write "markdown=$report"
	--write "html=$RESULTS/$NAME-report.html" --write "junit=$RESULTS/$NAME-junit.xml" --write "sarif=$RESULTS/$NAME.sarif")

# A part of the gate says nothing on the pull request: the merge speaks for all.
speaks=true
case $COMMAND in
check)
	if [[ -n $AGAINST ]]; then arguments+=("--against=$AGAINST"); fi
	if [[ $SHARD != 1/1 ]]; then
		arguments+=("--shard=$SHARD")
		speaks=false
	fi
	;;
fuzz)
	arguments+=("--time=$FUZZ_TIME" "--shard=$SHARD")
	;;
merge)
	# A lone artifact is downloaded without a folder of its own.
	shopt -s nullglob
	arguments+=("$RESULTS-shards"/{,*/}*-result.json)
	;;
report)
	if [[ -f $BASELINE ]]; then arguments+=("--baseline=$BASELINE"); fi
	if [[ -n $RELEASE_TAG ]]; then arguments+=("--release=$RELEASE_TAG"); fi
	;;
esac
if $speaks; then arguments+=(--output github); fi

status=0
compatcheck "${arguments[@]}" || status=$?
if [[ ! -f $result ]]; then exit $((status ? status : 2)); fi

# The findings' saves, and a shard's corpus, keep their paths: merge looks for them beside the result.
keep() {
	local inside=${1##*../}
	mkdir -p "$RESULTS/$inside"
	cp -R "$1/." "$RESULTS/$inside"
}
replay=
while IFS= read -r folder; do
	if [[ -d $folder ]]; then
		keep "$folder"
		replay="To replay the findings, download this run's artifact and run \`compatcheck replay ${RESULTS##*/}.zip\`."
	fi
done < <(sed -n 's|^ *"input": "\(.*/findings/[^/]*\)/.*|\1|p' "$result")
if [[ $COMMAND == fuzz && -d .compatcheck/fuzz ]]; then keep .compatcheck/fuzz; fi

if $speaks && [[ -f $report ]]; then
	# GitHub drops a summary that is over a mebibyte. How to replay goes ahead of the long tables.
	head -c 1000000 "$report" | awk -v replay="$replay" '/^### Versions by check$/ && replay { print replay "\n" } { print }' >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
