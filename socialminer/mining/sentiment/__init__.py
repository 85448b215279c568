"""Whether a passage speaks well or ill of a brand."""

LABELS = ("negative", "neutral", "positive")
# Raise it when the features change: saved weights of another version are learned again.
FEATURES_VERSION = 2
