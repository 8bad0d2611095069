@echo off
rem Opens the page from this folder, where Python 3.11 or newer is installed.
set python=py -3
%python% --version >nul 2>&1
if errorlevel 1 set python=python
%python% "%~dp0run.py" app
if errorlevel 1 (
    echo xliffeval could not start. It needs Python 3.11 or newer, and the internet the first time.
    pause
)
