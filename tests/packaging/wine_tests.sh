#!/bin/sh
# Runs the tests under Wine, with the Python of the Windows build. Arguments are passed on to pytest.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/tests/packaging/wine.sh"
WINEPREFIX=$WINEPREFIX-tests
python=$root/dist/work/windows/Wordscope/python
extra=$root/dist/trial/for-tests
if [ ! -d "$extra" ]; then
    fresh_prefix
    "$root/dist/work/tools/bin/uv" pip install -q --target "$extra" --python-version 3.11 \
        --python-platform x86_64-pc-windows-msvc -c "$root/resources/packaging/windows/wheels.txt" \
        gensim hypothesis openTSNE pytest pytest-qt pytest-xdist "transformers>=5"
    calm_qt "$extra"
fi
cd "$root"
export WINEPATH="Z:$python;Z:$python/Library/bin" PYTHONPATH="Z:$root;Z:$extra"
fonts=$WINEPREFIX/drive_c/windows/Fonts
cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$fonts"
cp /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc "$fonts/NotoSansCJK.otf"
in_console "$python/python.exe" -m pytest -p no:cacheprovider "$@"
