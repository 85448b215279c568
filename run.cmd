@echo off
rem The same as ./run, for Windows. Without one of these versions, launch.py says which are needed.
setlocal
set "chosen=python"
py -3 -c "pass" >nul 2>nul && set "chosen=py -3"
for %%v in (3.11 3.12 3.13 3.14) do py -%%v -c "pass" >nul 2>nul && set "chosen=py -%%v"
%chosen% "%~dp0launch.py" %*
exit /b %errorlevel%
