"""How much was said when: what was collected, the usual level, peaks, and the bars of every chart."""
