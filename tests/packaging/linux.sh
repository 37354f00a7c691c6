#!/bin/sh
# Tries the Linux download in a minimal Debian: no Python, no network, read-only, and not as root.
# Run it as root, after test.sh, with debootstrap. Screenshots go into dist/trial.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
jail=$root/dist/trial/debian
home=/home/学生
if [ "${1:-}" != inside ]; then
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | head -1)
    [ -x "$jail/bin/sh" ] || debootstrap --variant=minbase bookworm "$jail" "$mirror" >/dev/null
    rm -rf "$jail/opt" "$jail/home" "$root"/dist/trial/linux-*.png
    mkdir -p "$jail/opt/我的 程序" "$jail/opt/trial" "$jail$home" "$jail/tmp/.X11-unix" "$jail/screen"
    tar -C "$jail/opt/我的 程序" -I 'xz -T0' -xf "$root"/dist/wordscope-*-linux.tar.xz
    cp -R "$root/tests" "$jail/opt/trial"
    (cd "$root" && .venv/bin/python -m tests.published "$jail$home/published")
    chown -R 1000:1000 "$jail$home"
    exec xvfb-run -a -s "-screen 0 1366x768x24 -ac -nocursor -fbdir $jail/screen" \
        unshare --mount --net --pid --kill-child --mount-proc sh "$0" inside
fi

mount --bind -o ro "$jail/opt" "$jail/opt"
mount --bind /tmp/.X11-unix "$jail/tmp/.X11-unix"
mount -t proc proc "$jail/proc"
mount -t tmpfs tmpfs "$jail/dev/shm"
top="/opt/我的 程序/Wordscope"
student() {
    chroot --userspec 1000:1000 "$jail" env -i HOME="$home" LANG=zh_CN.UTF-8 DISPLAY="$DISPLAY" \
        WORDSCOPE_TEST_SCREEN=/screen/Xvfb_screen0 PATH=/usr/bin "$@"
}
keep_pictures() {
    for each in "$jail$home"/*.png; do
        [ ! -e "$each" ] || cp "$each" "$root/dist/trial/linux-$(basename "$each")"
    done
}
trap keep_pictures EXIT
HOME=$jail/screen openbox --sm-disable >/dev/null 2>&1 &
student sh -c '! command -v python3'
student "$top/python.sh" /opt/trial/tests/packaging/first_use.py "$home"
student "$top/python.sh" /opt/trial/tests/packaging/every_part.py "$home"
student "$top/wordscope" check

# The next start, by the launcher.
student "$top/wordscope" &
timeout 60 xdotool search --sync --onlyvisible --name 'Wordscope$' windowactivate --sync sleep 3 >/dev/null
xdotool key ctrl+q
timeout 60 tail --pid $! -f /dev/null
wait $!
echo "It ran with no Python and no network, from a read-only folder."
