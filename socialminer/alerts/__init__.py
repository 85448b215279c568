"""What the product sends by itself: alerts, digests and scheduled reports."""
