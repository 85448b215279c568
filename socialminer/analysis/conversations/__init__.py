"""Themes, experts and communities of a selection: found by a job, stored, and read by pages and reports."""
