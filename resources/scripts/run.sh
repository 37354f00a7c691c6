#!/bin/sh
# Sets Wordscope up and opens it. Arguments are passed on, so commands work too.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
extras=
. "$root/resources/scripts/setup.sh"
exec "$python" "$root/main.py" "$@"
