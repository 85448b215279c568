"""The exports of known vendors. A new one is a `FileFormat` in `media` or `networks`."""
