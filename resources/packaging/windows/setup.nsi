; The setup program. It installs for one user, and so needs no administrator.
;     setup.exe /S [/ALLUSERS] [/D=folder]     silently; /ALLUSERS needs an administrator

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib
Name "Wordscope"
OutFile "${OUT}"
BrandingText "Wordscope ${VERSION}"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wordscope"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Wordscope.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(kept)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE TradChinese

LangString running ${LANG_ENGLISH} "Wordscope is running. Close it, and try again."
LangString running ${LANG_SIMPCHINESE} "Wordscope 正在运行。请先关闭它，再试一次。"
LangString running ${LANG_TRADCHINESE} "Wordscope 正在執行。請先關閉它，再試一次。"
LangString refused ${LANG_ENGLISH} "$INSTDIR cannot be written to, or holds other files. Choose an empty folder of your own."
LangString refused ${LANG_SIMPCHINESE} "$INSTDIR 无法写入，或者里面有其他文件。请选择一个属于你的空文件夹。"
LangString refused ${LANG_TRADCHINESE} "$INSTDIR 無法寫入，或者裡面有其他檔案。請選擇一個屬於你的空資料夾。"
LangString kept ${LANG_ENGLISH} "Wordscope will be removed from this folder. Everyone's projects, and the folder class, stay."
LangString kept ${LANG_SIMPCHINESE} "将从这个文件夹中删除 Wordscope。所有人的项目和 class 文件夹都会保留。"
LangString kept ${LANG_TRADCHINESE} "將從這個資料夾中移除 Wordscope。所有人的專案和 class 資料夾都會保留。"

Var everyone

!macro StopWith message
    MessageBox MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel 2
    Abort
!macroend

!macro ChooseUsers
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/ALLUSERS" $1
    ${IfNot} ${Errors}
        StrCpy $everyone "/ALLUSERS"
        SetShellVarContext all
    ${EndIf}
!macroend

; Only what was installed goes. Projects lie in each user's own folder, and anything else stays.
!macro RemoveProgram
    ${If} ${FileExists} "$INSTDIR\python\python311.dll"
        ${Do}
            ClearErrors
            FileOpen $0 "$INSTDIR\python\python311.dll" a
            ${IfNotThen} ${Errors} ${|} ${Break} ${|}
            ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONSTOP "$(running)" /SD IDCANCEL IDCANCEL`
                SetErrorLevel 2
                Quit
            ${EndIf}
        ${Loop}
        FileClose $0
    ${EndIf}
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\licences"
!macroend

Function .onInit
    !insertmacro ChooseUsers
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${LISTED}" InstallLocation
    ${EndIf}
    ${If} $INSTDIR == ""
        StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Wordscope"
        ${IfThen} $everyone != "" ${|} StrCpy $INSTDIR "$PROGRAMFILES64\Wordscope" ${|}
    ${EndIf}
FunctionEnd

Function un.onInit
    !insertmacro ChooseUsers
FunctionEnd

Section
    ; Someone else's folder called python must not be taken for an earlier version's.
    ${IfNot} ${FileExists} "$INSTDIR\Uninstall.exe"
    ${OrIfNot} ${FileExists} "$INSTDIR\Wordscope.exe"
        ${If} ${FileExists} "$INSTDIR\python\*.*"
        ${OrIf} ${FileExists} "$INSTDIR\licences\*.*"
            !insertmacro StopWith "$(refused)"
        ${EndIf}
    ${EndIf}
    !insertmacro RemoveProgram
    ClearErrors
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    ${If} ${Errors}
        !insertmacro StopWith "$(refused)"
    ${EndIf}
    File "${TOP}/Wordscope.exe"
    File /r /x Wordscope.exe "${TOP}/*"

    CreateDirectory "$SMPROGRAMS"
    CreateShortcut "$SMPROGRAMS\Wordscope.lnk" "$INSTDIR\Wordscope.exe"
    CreateShortcut "$DESKTOP\Wordscope.lnk" "$INSTDIR\Wordscope.exe"
    WriteRegStr SHCTX "Software\Classes\.wordscope" "" "Wordscope.Project"
    WriteRegStr SHCTX "Software\Classes\Wordscope.Project" "" "Wordscope"
    WriteRegStr SHCTX "Software\Classes\Wordscope.Project\DefaultIcon" "" "$INSTDIR\Wordscope.exe,0"
    WriteRegStr SHCTX "Software\Classes\Wordscope.Project\shell\open\command" "" '"$INSTDIR\Wordscope.exe" "%1"'
    WriteRegStr SHCTX "${LISTED}" DisplayName "Wordscope"
    WriteRegStr SHCTX "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${LISTED}" DisplayIcon "$INSTDIR\Wordscope.exe"
    WriteRegStr SHCTX "${LISTED}" InstallLocation "$INSTDIR"
    WriteRegStr SHCTX "${LISTED}" UninstallString '"$INSTDIR\Uninstall.exe" $everyone'
    WriteRegStr SHCTX "${LISTED}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S $everyone'
    ${RefreshShellIcons}
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    RMDir /r "$INSTDIR\gpu"
    Delete "$INSTDIR\Wordscope.exe"
    Delete "$INSTDIR\python.cmd"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Wordscope.lnk"
    Delete "$DESKTOP\Wordscope.lnk"
    DeleteRegKey SHCTX "Software\Classes\.wordscope"
    DeleteRegKey SHCTX "Software\Classes\Wordscope.Project"
    DeleteRegKey SHCTX "${LISTED}"
SectionEnd
