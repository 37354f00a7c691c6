# Sourced by run.sh and test.sh. Installs whatever is missing, and is quick when nothing is.
# $root is the checkout; $extras names pyproject.toml's optional dependencies, if any, and
# $more_packages names further packages of the system.

if command -v apt-get >/dev/null; then
    packages="python3 python3-venv $(cat "$root/resources/scripts/debian-packages.txt") ${more_packages:-}"
    # What is installed, or provided under another name (libglib2.0-0t64 on newer systems).
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        grep '^installed' | tr ' ,' '\n\n')
    missing=
    for package in $packages; do
        echo "$present" | grep -qxF "$package" || missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        echo "Installing system packages:$missing" >&2
        as_root=
        [ "$(id -u)" = 0 ] || as_root=sudo
        { $as_root apt-get update -qq &&
            $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing; } >&2 ||
            echo "That failed. If Wordscope does not start, ask an administrator for them." >&2
    fi
fi

python="$root/.venv/bin/python"
stamp="$root/.venv/installed$extras"
if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing Python packages into $root/.venv" >&2
    "$python" -m pip --version >/dev/null 2>&1 || python3 -m venv "$root/.venv"
    # The release of torch that Wordscope is tested with, unless another has been put there.
    "$python" -m pip show -q torch 2>/dev/null ||
        "$python" -m pip install -r "$root/resources/scripts/torch.txt" >&2
    "$python" -m pip install -e "$root$extras" >&2
    cp "$root/pyproject.toml" "$stamp"
fi
