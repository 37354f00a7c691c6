#!/bin/sh
# Sets Wordscope up and runs its tests. Arguments are passed on to pytest.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
extras='[dev]'
. "$root/resources/scripts/setup.sh"
cd "$root"
exec "$python" -m pytest -n 2 --dist worksteal "$@"
