# What the scripts share. They run on bash 3.2, and write only under .tools in the project.
# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this.
set -euo pipefail
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
tools=$root/.tools
module=github.com/ersatz-lab/ersatz

GOTOOLCHAIN=$(sed -n 's/^toolchain //p' "$root/go.mod")
export GOTOOLCHAIN GOEXPERIMENT=simd

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
	echo "$*" >&2
	exit 1
}
