@echo off
rem Sets Wordscope up and runs its tests. Arguments are passed on to pytest.
setlocal
set extras=[dev]
call "%~dp0setup.cmd" || (pause & exit /b 1)
cd /d "%root%"
"%python%" -m pytest -n 2 --dist worksteal %* || (pause & exit /b 1)
