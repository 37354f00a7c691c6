/* Wordscope.exe: starts the Python beside it, without a console, and passes its arguments on. */
#include <wchar.h>
#include <windows.h>

#define LONGEST 32768

static wchar_t top[LONGEST], python[LONGEST], text[2 * LONGEST], path[LONGEST];
static HWND found;

static BOOL CALLBACK look_at(HWND window, LPARAM wanted) {
    DWORD id, length = LONGEST;
    GetWindowThreadProcessId(window, &id);
    if (!IsWindowVisible(window) || (wanted && id != wanted)) return TRUE;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id);
    if (QueryFullProcessImageNameW(process, 0, path, &length) && !_wcsicmp(path, python))
        found = GetAncestor(window, GA_ROOTOWNER);
    CloseHandle(process);
    return !found;
}

/* Of this process, or with 0 of any Wordscope from this folder. */
static HWND window_of(DWORD process) {
    found = NULL;
    EnumWindows(look_at, process);
    return found;
}

/* Loading torch takes a while, and whoever sees nothing double-clicks again. */
static void show_until_it_is_up(PROCESS_INFORMATION *started) {
    const int width = 440, height = 96;
    NONCLIENTMETRICSW fonts = {.cbSize = sizeof fonts};
    MSG message;
    BOOL is_chinese = PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_CHINESE;
    HWND sign = CreateWindowW(L"STATIC", is_chinese ? L"Wordscope 正在启动…" : L"Wordscope is starting…",
                              WS_POPUP | WS_BORDER | SS_CENTER | SS_CENTERIMAGE,
                              (GetSystemMetrics(SM_CXSCREEN) - width) / 2,
                              (GetSystemMetrics(SM_CYSCREEN) - height) / 2, width, height, NULL,
                              NULL, NULL, NULL);
    SystemParametersInfoW(SPI_GETNONCLIENTMETRICS, sizeof fonts, &fonts, 0);
    fonts.lfMessageFont.lfHeight = -20;
    SendMessageW(sign, WM_SETFONT, (WPARAM)CreateFontIndirectW(&fonts.lfMessageFont), FALSE);
    ShowWindow(sign, SW_SHOWNOACTIVATE);
    while (WaitForSingleObject(started->hProcess, 100) == WAIT_TIMEOUT &&
           !window_of(started->dwProcessId))
        while (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) DispatchMessageW(&message);
}

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, PWSTR arguments, int show) {
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION process;

    GetModuleFileNameW(NULL, top, LONGEST);
    *wcsrchr(top, L'\\') = 0;
    swprintf(python, ARRAYSIZE(python), L"%ls\\python\\pythonw.exe", top);

    /* A second window could only read the project, so the first comes forward instead. */
    CreateMutexW(NULL, FALSE, L"Wordscope is starting");
    BOOL is_starting = GetLastError() == ERROR_ALREADY_EXISTS;
    if (!*arguments && is_starting) return 0;
    if (!*arguments && window_of(0)) {
        if (IsIconic(found)) ShowWindow(found, SW_RESTORE);
        SetForegroundWindow(found);
        return 0;
    }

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

    swprintf(text, ARRAYSIZE(text), L"\"%ls\" -P -m explorer %ls", python, arguments);
    if (!CreateProcessW(NULL, text, NULL, NULL, FALSE, 0, NULL, NULL, &start, &process)) {
        MessageBoxW(NULL,
                    L"The folder python is missing beside Wordscope.exe. Unpack the whole zip first, "
                    L"or install Wordscope again.\n"
                    L"Wordscope.exe 旁边缺少 python 文件夹。请先解压整个压缩包，或重新安装。",
                    L"Wordscope", MB_ICONERROR);
        return 1;
    }
    show_until_it_is_up(&process);
    return 0;
}
