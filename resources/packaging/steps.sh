# The steps of build.sh, which sets the variables.

get_tools() {
    packages="xz-utils fonts-noto-cjk fonts-dejavu-core libfreetype6 libicu72 libpcre2-8-0"
    [ "$system" != windows ] || packages="zip nsis gcc-mingw-w64-x86-64-win32"
    if ! dpkg -s $packages >/dev/null 2>&1; then
        as_root=
        [ "$(id -u)" = 0 ] || as_root=sudo
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $packages
    fi
    # Its version is that of the Python that is shipped, so the code that it compiles suits both.
    python=$work/tools/bin/python
    uv=$work/tools/bin/uv
    if [ ! -x "$uv" ]; then
        micromamba create -qy -p "$work/tools" -c conda-forge --override-channels python=3.11 pip
        "$python" -m pip install -q uv==0.13.15
    fi
}

# Writes the wheels for platform $1 into the file $2. Where pins.txt is silent, uv keeps the
# versions that the file has already.
compile_list() {
    "$uv" pip compile -q --no-header --no-annotate --python "$python" --python-version 3.11 \
        "$root/pyproject.toml" -c "$work/pins.txt" --excludes "$here/left-out.txt" \
        --python-platform "$1" -o "$2" >/dev/null
}

lock() {
    # What is shipped must be what the tests ran on.
    [ -x "$root/.venv/bin/python" ] || fail "The lists follow .venv. Run resources/scripts/test.sh first."
    "$uv" pip freeze -q --exclude-editable --python "$root/.venv/bin/python" >"$work/tested.txt"
    { echo "$torch" && grep -v '^torch[= ]' "$work/tested.txt"; } >"$work/pins.txt"
    cat "$here/linux/wheels.txt" "$here/linux/gpu-wheels.txt" >"$work/all.txt"
    compile_list x86_64-manylinux_2_34 "$work/all.txt"
    for_cuda='^(torch==|triton|cuda-|nvidia-(cu|nc|nv))'
    grep -Ev "$for_cuda" "$work/all.txt" >"$here/linux/wheels.txt"
    grep -E "$for_cuda" "$work/all.txt" | grep -v ^triton >"$here/linux/gpu-wheels.txt"
    # Later versions of Qt do not start under Wine 8.
    sed -Ei 's/^(pyside6-essentials|shiboken6)==.*/\1==6.8.3/' "$work/pins.txt"
    compile_list x86_64-pc-windows-msvc "$here/windows/wheels.txt"
}

install_into() {
    folder=$1
    shift
    "$uv" pip install -q --no-deps --link-mode copy --target "$folder" --python "$python" \
        --python-version 3.11 --python-platform "$platform" "$@"
}

add_python() {
    micromamba create -qy -p "$top/python" --platform "$conda" --always-copy --no-pyc \
        -c conda-forge --override-channels -f "$here/$system/conda.txt"
    (cd "$top/python" && rm -rf include man share/doc share/man share/gtk-doc share/gir-1.0 \
        "$site/../test" && find . \( -name '*.a' -o -name '*.pdb' \) -delete)
    # Every package of Python's comes from the list of wheels, and none from conda. Even for
    # Windows, micromamba puts its own where they would be on Linux.
    rm -rf "$top/python/$site"/* "$top"/python/bin/pip* "$top/python/bin/wheel"
    [ "$system" != windows ] || rm -rf "$top/python/lib" "$top/python/bin"
    for name in packaging pip setuptools wheel; do rm "$top/python/conda-meta/$name"-*.json; done
    # Nothing uses these two, and they are under the GPL.
    rm -rf "$top"/python/conda-meta/ld_impl* "$top"/python/*/*-ld "$top"/python/*/bin/ld \
        "$top/python/compiler_compat" "$top"/python/conda-meta/readline-* \
        "$top"/python/lib/libreadline* "$top"/python/lib/libhistory* "$top/python/$site"/../*/readline.*
}

# Prints the path of torch's wheel with this label, such as cpu, from wherever pip is set to look.
torch_wheel() {
    "$python" -m pip download -q --no-deps --only-binary :all: --platform "$2" -d "$work/torch" \
        "$torch+$1" >&2 ||
        fail "pip finds no $torch+$1. Set PIP_EXTRA_INDEX_URL to PyTorch's index for that build."
    ls "$work/torch/torch-${torch#*==}+$1"*"$2.whl"
}

add_wheels() {
    "$uv" build -q --wheel --python "$python" -o "$work/wheel" "$root"
    set -- -r "$here/$system/wheels.txt" "$work/wheel/wordscope-$version"-*.whl
    if [ "$system" = linux ]; then  # PyPI's own is the one with CUDA
        wheel=$(torch_wheel cpu manylinux_2_28_x86_64)
        set -- "$@" "$wheel"
    fi
    install_into "$top/python/$site" "$@"
}

add_gpu_for_linux() {
    install_into "$top/gpu" -r "$here/linux/gpu-wheels.txt"
}

add_gpu_for_windows() {
    wheel=$(torch_wheel "${WORDSCOPE_CUDA:-cu130}" win_amd64)
    install_into "$top/gpu" "$wheel"
}

# An installation may be read-only, so its code is compiled here.
slim() (
    cd "$1"
    rm -rf bin torch/include torch/share torch/test nvidia/*/include explorer/resources/packaging \
        PySide6/include PySide6/typesystems PySide6/metatypes PySide6/Qt/metatypes PySide6/Qt/libexec
    # Of Qt, the window needs the widgets alone. Some of the rest is not under the LGPL.
    [ ! -d PySide6 ] || find PySide6 -maxdepth 3 -regextype egrep -iregex \
        '.*(qml|quick|labs|lottie|designer|wayland|sql|assistant|linguist|vectorimage|[.]pyi$|[.]exe$).*' \
        -prune -exec rm -rf {} +
    rm -rf ./*.dist-info/licenses  # gathered already, and too deep for Windows' 260 characters
    find . -name tests -type d -prune -exec rm -rf {} +
    find . -name '*.lib' -delete -o -name '*.a' -delete -o -name direct_url.json -delete
    find . -path './torch/bin/*' -type f ! -name 'torch_shm_manager*' -delete
    [ "$target" != "$system" ] || cd ..  # to take in the standard library
    # Some packages hold files that are not meant to compile.
    "$python" -m compileall -qq -j0 --invalidation-mode unchecked-hash -s "$top" "$PWD" \
        >/dev/null 2>&1 || true
)

add_for_linux() {
    cp "$here/linux/wordscope" "$here/linux/python.sh" "$top"
    chmod +x "$top/wordscope" "$top/python.sh"
    mkdir "$top/fonts"
    cp "$here/linux/fonts.conf" /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc \
        /usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc \
        /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf \
        /usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf "$top/fonts"
    # Debian has the texts that the packages of FreeType, PCRE2 and Qt, with its ICU, leave out.
    for package in fonts-noto-cjk fonts-dejavu-core libfreetype6 libicu72 libpcre2-8-0; do
        cp "/usr/share/doc/$package/copyright" "$top/licences/$package.txt"
    done
    cp "$top/python/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION" "$top/licences/GCC-exception.txt"
}

add_for_windows() {
    cp "$here/windows/python.cmd" "$top"
    echo "1 ICON \"$root/resources/icons/wordscope.ico\"" |
        x86_64-w64-mingw32-windres -o "$work/icon.o"
    x86_64-w64-mingw32-gcc -O2 -s -municode -mwindows -o "$top/Wordscope.exe" \
        "$here/windows/launcher.c" "$work/icon.o"
}

pack_for_linux() {
    level=3
    [ "$target" = "$system" ] || level=0  # gigabytes that hardly compress
    tar -C "$top/.." --owner=0 --group=0 -I "xz -T0 -$level" -cf "$product.tar.xz" Wordscope
}

pack_for_windows() {
    rm -f "$product.zip"
    (cd "$top/.." && zip -qr "$product.zip" Wordscope) &
    if [ "$target" = "$system" ]; then  # NSIS holds at most 2 GB
        LC_ALL=C.UTF-8 makensis -V2 -INPUTCHARSET UTF8 -DVERSION="$version" -DTOP="$top" \
            -DICON="$root/resources/icons/wordscope.ico" -DOUT="$product-setup.exe" \
            "$here/windows/setup.nsi"
    fi
    wait $!
}
