"""Alerts, scheduled sending, and the set-up of mail and targets."""
