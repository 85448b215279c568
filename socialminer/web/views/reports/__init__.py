"""Reports: the preview, saved layouts, downloads, frozen reports and their share links."""
