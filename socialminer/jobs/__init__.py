"""Durable background work. Rows say what is to be done; Celery only wakes the workers."""
