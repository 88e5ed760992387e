#!/usr/bin/env bash
# Fetches what the command reads. Only this step has the token, and it runs none of the game's code.
set -euo pipefail

export COMPATCHECK_LOGIN=${GITHUB_SERVER_URL%%://*}://x-access-token:$TOKEN@${GITHUB_SERVER_URL#*://}
compatcheck fetch "--against=$AGAINST" "--release=$RELEASE_TAG"
