"""Keeping domains current: schedules, polls, checks of results, and the health of sources."""
