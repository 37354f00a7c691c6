@echo off
rem Sets Wordscope up and opens it. Double-click it, or give it a command.
setlocal
set extras=
call "%~dp0setup.cmd" || (pause & exit /b 1)
if "%~1"=="" (
    start "" "%root%\.venv\Scripts\pythonw.exe" "%root%\main.py"
) else (
    "%python%" "%root%\main.py" %*
)
