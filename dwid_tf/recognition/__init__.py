"""From templates to answers: the gallery, likelihood ratios, calibration and decisions."""
