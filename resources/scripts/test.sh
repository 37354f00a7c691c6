#!/bin/sh
# Sets Wordscope up and runs its tests. Arguments are passed on to pytest: -m 'not slow' is quick.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/resources/scripts/setup-tests.sh"
cd "$root"
# The tests start Python a hundred times, and with PYTHONDONTWRITEBYTECODE each would compile anew.
"$python" -m compileall -q explorer tests
exec "$python" -m pytest -n 2 --dist worksteal "$@"
