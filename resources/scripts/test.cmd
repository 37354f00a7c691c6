@echo off
rem Sets Wordscope up and runs its tests. Arguments are passed on to pytest.
setlocal
set extras=[dev]
call "%~dp0setup.cmd"
if errorlevel 1 goto end
cd /d "%root%"
"%python%" -m pytest -n 2 --dist worksteal %*

:end
set status=%errorlevel%
rem After a double-click, the result would vanish with the console.
if "%~1"=="" pause
exit /b %status%
