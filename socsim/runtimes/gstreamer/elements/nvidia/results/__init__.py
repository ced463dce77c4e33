"""DeepStream's own records of a run, and the figures that it adds to the summary."""
