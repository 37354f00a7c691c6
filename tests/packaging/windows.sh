#!/bin/sh
# Tries the Windows setup program under Wine, with Chinese and spaces in every path.
# Run it after test.sh and the build, with wine, unzip, xvfb and xdotool. Screenshots go into dist/trial.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
[ "${1:-}" = inside ] || exec xvfb-run -a -s "-screen 0 1366x768x24" sh "$0" inside
. "$root/tests/packaging/wine.sh"
fresh_prefix
top="$WINEPREFIX/drive_c/我的 程序/Wordscope"
home="$WINEPREFIX/drive_c/users/$USER"
setup=$(ls "$root"/dist/wordscope-*-windows-setup.exe)

# NSIS wants /D last and without quotation marks, so its two halves are two arguments.
wine "$setup" /S '/D=C:\我的' '程序\Wordscope'
touch "$top/python/left-by-the-last-version"
wine "$setup" /S
test ! -e "$top/python/left-by-the-last-version"
test -n "$(find "$home" -name Wordscope.lnk)"

(cd "$root" && .venv/bin/python -m tests.published "$home/published")
calm_qt "$top/python/Lib/site-packages"
(cd "$top" && wine cmd /c python.cmd "Z:$root/tests/packaging/first_use.py" "C:\\users\\$USER") \
    </dev/null 2>&1 | cat
for each in map lstm; do cp "$home/$each.png" "$root/dist/trial/windows-$each.png"; done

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
calm_qt "$home/U 盘/Wordscope/python/Lib/site-packages"
start() { wine start /unix "$home/U 盘/Wordscope/Wordscope.exe"; }
start
timeout 30 xdotool search --sync --name '^Wordscope is starting' >/dev/null
start
timeout 120 xdotool search --sync --name ' Wordscope$' >/dev/null
sleep 3
start
sleep 3
test "$(pgrep -fc 'U 盘.*pythonw.exe -P -m explorer')" = 1
wineserver -k
echo "It installed twice, opened a project, left the projects when it was removed, and ran from the zip."
