@echo off
rem Called by run.cmd and test.cmd. Installs whatever is missing, and is quick when nothing is.
set "root=%~dp0..\.."
set "python=%root%\.venv\Scripts\python.exe"
set "stamp=%root%\.venv\installed%extras%"

rem gensim, which the tests need, has no wheel for Python 3.14.
for %%v in (3.13 3.12 3.11 3) do if not exist "%python%" py -%%v -m venv "%root%\.venv" >nul 2>&1
if not exist "%python%" python -m venv "%root%\.venv" >nul 2>&1
if not exist "%python%" (
    echo Wordscope needs Python 3.11 or later. Install it from python.org, and try again.
    exit /b 1
)
"%python%" -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:]))" "%root%\pyproject.toml" "%stamp%" 2>nul
if not errorlevel 1 exit /b 0

rem The release of torch that Wordscope is tested with, unless another has been put there.
if not exist "%root%\.venv\Lib\site-packages\torch" "%python%" -m pip install -r "%~dp0torch.txt"
if not exist "%root%\.venv\Lib\site-packages\torch" exit /b 1
rem Only what it needs stays. An editable install would stop Python in a folder with a Chinese name.
"%python%" -m pip install "%root%\.%extras%"
if errorlevel 1 exit /b 1
"%python%" -m pip uninstall -qy wordscope
copy /b /y "%root%\pyproject.toml" "%stamp%" >nul
