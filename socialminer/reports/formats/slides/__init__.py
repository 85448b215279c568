"""The PowerPoint deck. Lengths are in points, on a slide 960 wide; `Canvas` scales them to any other."""
