"""The exports of known vendors. A new one is a `Format` in `media` or `networks`."""
