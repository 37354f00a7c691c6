#!/bin/sh
# Wordscope's own Python, with its libraries. It runs your scripts too.
top=$(dirname "$(readlink -f "$0")")
unset PYTHONHOME QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
export WORDSCOPE_BUNDLE="$top" PYTHONPATH="$top/gpu" PYTHONNOUSERSITE=1
export LD_LIBRARY_PATH="$top/python/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export FONTCONFIG_FILE="$top/fonts/fonts.conf" XKB_CONFIG_ROOT="$top/python/share/X11/xkb"
export XLOCALEDIR="$top/python/share/X11/locale"
# On a Wayland desktop it goes through XWayland, since only X's libraries come with it.
export QT_QPA_PLATFORM="${QT_QPA_PLATFORM:-xcb}"
exec "$top/python/bin/python3" "$@"
