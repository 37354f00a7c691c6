#!/bin/sh
# Builds Wordscope's downloads into dist/, on Debian 12.
#
#     sh resources/packaging/build.sh linux|windows|linux-gpu|windows-gpu [CLASS_FOLDER]
#     sh resources/packaging/build.sh lock      # makes the lists of wheels follow .venv
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
target=${1:?Name what to build: linux, windows, linux-gpu or windows-gpu}
class=${2:-}
system=${target%-gpu}
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$root/explorer/__init__.py")
work=$root/dist/work
top=$work/$target/Wordscope
product=$root/dist/wordscope-$version-$target
torch=$(cat "$root/resources/scripts/torch.txt")

fail() {
    echo "$*" >&2
    exit 1
}

case $system in
linux) platform=x86_64-manylinux_2_34 conda=linux-64 site=lib/python3.11/site-packages ;;
windows) platform=x86_64-pc-windows-msvc conda=win-64 site=Lib/site-packages ;;
lock) ;;
*) fail "There is no build called $target." ;;
esac
[ -z "$class" ] || [ -d "$class" ] || fail "$class is not a folder."
command -v micromamba >/dev/null || fail "The build takes its Python from conda-forge. Install micromamba."

. "$here/steps.sh"
get_tools
if [ "$target" = lock ]; then
    lock
    exit
fi
rm -rf "$top"
mkdir -p "$top"
if [ "$target" = "$system" ]; then
    add_python
    add_wheels
    "$python" "$here/licences.py" "$top" "$top/python/$site"
    slim "$top/python/$site"
    [ -z "$class" ] || cp -RL "$class" "$top/class"
    "add_for_$system"
else
    "add_gpu_for_$system"
    "$python" "$here/licences.py" "$top/gpu" "$top/gpu"
    slim "$top/gpu"
fi
chmod -R u+w,a+rX,go-w "$top"
"pack_for_$system"
ls -l "$product"*
