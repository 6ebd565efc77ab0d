"""Li, Sun and Tan's method: histograms of the pen's dynamics. It needs no training."""
