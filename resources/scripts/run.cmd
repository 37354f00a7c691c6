@echo off
rem Sets Wordscope up and opens it. Double-click it, or give it a command.
setlocal
set extras=
call "%~dp0setup.cmd"
if errorlevel 1 (
    pause
    exit /b 1
)
if "%~1"=="" goto window
"%python%" "%root%\main.py" %*
exit /b %errorlevel%

:window
start "" "%root%\.venv\Scripts\pythonw.exe" "%root%\main.py"
