"""Running a server: backups, health, checks of the settings, retention and erasure."""
