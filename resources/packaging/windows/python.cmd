@echo off
rem Wordscope's own Python, for your scripts and for commands: python.cmd -m explorer --help
setlocal
set "WORDSCOPE_BUNDLE=%~dp0."
set "PYTHONPATH=%~dp0gpu"
set PYTHONHOME=
set PYTHONNOUSERSITE=1
set "PATH=%~dp0python;%~dp0python\Library\bin;%PATH%"
"%~dp0python\python.exe" %*
