"""StrokeNet: one-dimensional convolutions along the pen's path. The bundled model is one.

It is this project's own, after the x-vectors of speaker recognition.

- `points` and `windows`: a line as a table of points, and random runs of them for training.
- `variants` and `apps`: further writers, and what apps do to strokes, both for training.
- `features` and `network`: the network, which samples its own input at equal distances.
- `task` and `export`: training, and the LiteRT file.
- `nuisance`: what the template leaves out.
- `recognizer`: recognition with that file, which needs no TensorFlow.
"""
