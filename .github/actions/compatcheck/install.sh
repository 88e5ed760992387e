#!/usr/bin/env bash
# Builds the command, puts it on the path, and names this step's results.
set -euo pipefail

case $COMMAND:$SHARD in
check:1/1 | merge:* | report:*) artifact=$NAME-$COMMAND ;;
check:* | fuzz:*) artifact=$NAME-$COMMAND-${SHARD/\//-of-} ;;
*)
	echo "::error::The input \"command\" must be check, fuzz, merge or report."
	exit 2
	;;
esac
if [[ ! $artifact =~ ^[A-Za-z0-9][A-Za-z0-9._-]*$ ]]; then
	echo "::error::The input \"name\" takes letters, digits, dots and dashes, and \"shard\" is written like 1/4."
	exit 2
fi

# A Go game gets the command from the very release whose library it links.
source=$(go list -f '{{.Module.Dir}}' github.com/compatcheck/compatcheck/harness 2>/dev/null) || source=
bin=$RUNNER_TEMP/compatcheck-bin
# The job's own Go may be older than the command needs.
CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off go -C "${source:-$GITHUB_ACTION_PATH/../../..}" build -buildvcs=false -o "$bin/" ./cmd/compatcheck

echo "$bin" >>"$GITHUB_PATH"
{
	echo "artifact=$artifact"
	echo "results=$RUNNER_TEMP/$artifact"
} >>"$GITHUB_OUTPUT"
