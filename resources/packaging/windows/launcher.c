/* Wordscope.exe: starts the Python beside it, without a console, and passes its arguments on. */
#include <wchar.h>
#include <windows.h>

#define LONGEST 32768

static wchar_t top[LONGEST], text[2 * LONGEST], path[LONGEST];

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, PWSTR arguments, int show) {
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION process;

    GetModuleFileNameW(NULL, top, LONGEST);
    *wcsrchr(top, L'\\') = 0;
    SetEnvironmentVariableW(L"WORDSCOPE_BUNDLE", top);
    /* Another Python or Qt on this computer must not be mixed in. */
    SetEnvironmentVariableW(L"PYTHONHOME", NULL);
    SetEnvironmentVariableW(L"QT_PLUGIN_PATH", NULL);
    SetEnvironmentVariableW(L"PYTHONNOUSERSITE", L"1");
    swprintf(text, ARRAYSIZE(text), L"%ls\\gpu", top);
    SetEnvironmentVariableW(L"PYTHONPATH", text);
    GetEnvironmentVariableW(L"PATH", path, LONGEST);
    swprintf(text, ARRAYSIZE(text), L"%ls\\python;%ls\\python\\Library\\bin;%ls", top, top, path);
    SetEnvironmentVariableW(L"PATH", text);

    swprintf(text, ARRAYSIZE(text), L"\"%ls\\python\\pythonw.exe\" -P -m explorer %ls", top, arguments);
    if (!CreateProcessW(NULL, text, NULL, NULL, FALSE, 0, NULL, NULL, &start, &process)) {
        MessageBoxW(NULL,
                    L"The folder python is missing beside Wordscope.exe. Unpack the whole zip first, "
                    L"or install Wordscope again.\n"
                    L"Wordscope.exe 旁边缺少 python 文件夹。请先解压整个压缩包，或重新安装。",
                    L"Wordscope", MB_ICONERROR);
        return 1;
    }
    return 0;
}
