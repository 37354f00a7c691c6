#!/bin/sh
# Tries the Windows setup program under Wine, with Chinese and spaces in every path.
# Run it after test.sh and the build, with wine and unzip. Screenshots go into dist/trial.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
screen=$root/dist/trial/screen
if [ "${1:-}" != inside ]; then
    mkdir -p "$screen"
    rm -f "$root"/dist/trial/windows-*.png
    exec xvfb-run -a -s "-screen 0 1366x768x24 -nocursor -fbdir $screen" sh "$0" inside
fi

. "$root/tests/packaging/wine.sh"
export WORDSCOPE_TEST_SCREEN="Z:$screen/Xvfb_screen0"
top="$WINEPREFIX/drive_c/我的 程序/Wordscope"
home="$WINEPREFIX/drive_c/users/$USER"
setup=$(ls "$root"/dist/wordscope-*-windows-setup.exe)
bundled_python() (cd "$top" && in_console cmd /c python.cmd "$@")
finish() {
    wineserver -k || true  # only this prefix's programs
    for each in "$home"/*.png; do
        [ ! -e "$each" ] || cp "$each" "$root/dist/trial/windows-$(basename "$each")"
    done
}
trap finish EXIT
HOME=$screen openbox --sm-disable >/dev/null 2>&1 &
fresh_prefix

# NSIS wants /D last and without quotation marks, so its two halves are two arguments.
wine "$setup" /S '/D=C:\我的' '程序\Wordscope'
touch "$top/python/left-by-the-last-version"
wine "$setup" /S
test ! -e "$top/python/left-by-the-last-version"
test -n "$(find "$home" -name Wordscope.lnk)"

(cd "$root" && .venv/bin/python -m tests.published "$home/published")
calm_qt "$top/python/Lib/site-packages"
bundled_python "Z:$root/tests/packaging/first_use.py" "C:\\users\\$USER"
bundled_python "Z:$root/tests/packaging/every_part.py" "C:\\users\\$USER"
bundled_python -m explorer check
if bundled_python -m explorer corpus no-such-file.txt >/dev/null; then exit 1; fi  # a failure shows

# A packed project opens as by a double-click. Wine 8 overlooks one user's own file types.
for key in .wordscope Wordscope.Project; do
    wine reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f >/dev/null
done
project=$(dirname "$(find "$home" -name wordscope-project.json)")
(cd "$project" && zip -q "$home/我的 课.wordscope" ./*)
wine start /unix "$home/我的 课.wordscope"
timeout 120 sh -c 'until [ -e "$0" ]; do sleep 1; done' "$project/../我的 课/wordscope-project.json"
wineserver -k
wineserver -w

wine "$top/Uninstall.exe" /S
wineserver -w
test ! -e "$top/python" -a ! -e "$top/Wordscope.exe" -a -z "$(find "$home" -name Wordscope.lnk)"
test -e "$project/wordscope-project.json"

# For everyone.
top="$WINEPREFIX/drive_c/Program Files/Wordscope"
wine "$setup" /S /ALLUSERS
test -n "$(find "$WINEPREFIX/drive_c/ProgramData" -name Wordscope.lnk)" -a -e "$top/Wordscope.exe"
wine "$top/Uninstall.exe" /S /ALLUSERS
wineserver -w
test ! -e "$top/python" -a -z "$(find "$WINEPREFIX/drive_c" -name Wordscope.lnk)"

# The portable zip, for someone who double-clicks three times.
unzip -q "$root"/dist/wordscope-*-windows.zip -d "$home/U 盘"
top="$home/U 盘/Wordscope"
calm_qt "$top/python/Lib/site-packages"
bundled_python -m explorer install-shortcut
test -n "$(find "$home" -name Wordscope.lnk)"
start() { wine start /unix "$top/Wordscope.exe"; }
start
timeout 30 xdotool search --sync --name '^Wordscope is starting' >/dev/null
start
timeout 120 xdotool search --sync --name ' Wordscope$' >/dev/null
sleep 3
start
sleep 3
test "$(pgrep -fc 'U 盘.*pythonw.exe -P -m explorer')" = 1
echo "It installed twice, opened a project, left the projects when it was removed, and ran from the zip."
