"""The one way in. `pipeline.ingest` tells the steps in order."""
