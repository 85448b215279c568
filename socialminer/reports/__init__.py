"""One report model, and a renderer for each format.

Sending them on a schedule is in `alerts`.
"""
