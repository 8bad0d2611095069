@echo off
rem Opens the page from this folder, where Python 3.11 or newer is installed.
set python=python
py -3 --version >nul 2>&1 && set python=py -3
%python% "%~dp0run.py" app
if errorlevel 1 (
    echo xliffeval could not start. It needs Python 3.11 or newer, and the internet the first time.
    pause
)
