#!/bin/sh
# Types 你好 into the Linux download through IBus and through fcitx5. Run tests/packaging/linux.sh
# first. It needs xvfb, xdotool, xclip, openbox, dbus-x11, ibus-libpinyin and fcitx5-pinyin.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
if [ $# = 0 ]; then
    for method in ibus fcitx; do
        home=$(mktemp -d)
        HOME=$home XDG_RUNTIME_DIR=$home timeout 60 xvfb-run -a -s "-screen 0 1366x768x24" \
            unshare --pid --kill-child --mount-proc dbus-run-session sh "$0" $method
    done
    exit
fi

export LANG=C.UTF-8 QT_IM_MODULE="$1" XMODIFIERS="@im=$1"
openbox &
if [ "$1" = ibus ]; then
    ibus-daemon --panel disable &
    turn_on="ibus engine libpinyin"
else
    mkdir -p "$HOME/.config/fcitx5"
    printf '[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=pinyin\n' \
        >"$HOME/.config/fcitx5/profile"
    fcitx5 >/dev/null 2>&1 &
    turn_on="fcitx5-remote -o"
fi
sleep 3
echo "猫 狗" >"$HOME/text.txt"
"$root/dist/trial/debian/opt/我的 程序/Wordscope/wordscope" "$HOME/text.txt" &
xdotool search --sync --name ' Wordscope$' >/dev/null
sleep 6
xdotool key ctrl+shift+v sleep 2
$turn_on || true
xdotool sleep 2 type --delay 150 "nihao "
xdotool sleep 1 key ctrl+a ctrl+c sleep 1
typed=$(xclip -o -selection clipboard)
echo "$1 typed: $typed"
[ "$typed" = 你好 ]
