# Sourced. Makes a fresh Wine prefix, with what Wine 8 lacks of Windows. None of this is in the product.
export WINEPREFIX="$root/dist/trial/wine" WINEDEBUG=-all LC_ALL=C.UTF-8 USER="学生 甲"
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=;ucrtbase,vcomp140=n,b" KMP_AFFINITY=disabled

fresh_prefix() {
    rm -rf "$WINEPREFIX"
    mkdir -p "$WINEPREFIX"
    wineboot -i
    winecfg -v win10
    # Wheels that were built with Rust draw their random numbers here.
    x86_64-w64-mingw32-gcc -shared -x c - -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<END
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) {
    return SystemFunction036(data, size);
}
END
}

# Runs a console program, and returns its status. Python under Wine needs a pipe to write to.
in_console() {
    rm -f "$WINEPREFIX/succeeded"
    { wine "$@" </dev/null 2>&1 && touch "$WINEPREFIX/succeeded"; } | cat
    test -e "$WINEPREFIX/succeeded"
}

# Qt would otherwise ask for a part of WinRT that Wine lacks.
calm_qt() {
    cat >"$1/sitecustomize.py" <<END
import sys

if "-c" not in sys.orig_argv[:3]:
    from PySide6.QtGui import QGuiApplication

    QGuiApplication.setDesktopSettingsAware(False)
END
}
