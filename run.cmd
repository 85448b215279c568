@echo off
rem The same as ./run, for Windows.
where py >nul 2>nul
if errorlevel 1 (python "%~dp0launch.py" %*) else (py -3 "%~dp0launch.py" %*)
exit /b %errorlevel%
