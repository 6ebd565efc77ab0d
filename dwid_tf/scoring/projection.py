"""Reducing a network's pooled statistics to a template, by principal components."""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.scoring.templates import Pooled, Writer, by_site

TEMPLATE_SIZE = 352  # more help a little, but take the bundled model past 10 MB

# Further components of a small corpus are its own noise, in which all new ink would look strange.
_LINES_PER_COMPONENT, _LEAST_SIZE = 10, 8
_NUISANCE_AXES = 8  # 4 to 48 did about equally well
_LETTERS = 20  # the components are those of a short line


def fit_projection(
    writers: Sequence[Writer], nuisance: Floats | None = None
) -> tuple[Floats, Floats]:
    """The (statistics,) mean and (statistics, size) matrix of a template.

    Each statistic is measured in its spread within a writer. Differences between sites are left
    out, since they say more of the device than of the hand. So are the main directions of the
    (pairs, statistics) `nuisance`: differences that mean nothing. This is the nuisance attribute
    projection of Solomonoff, Campbell and Boardman (2005).
    """
    lines = [writer.lines for writer in writers]
    within = np.concatenate([(x.rows - x.mean) * np.sqrt(x.letters)[:, None] for x in lines])
    sites = [Pooled.of([writer.lines for writer in site]).mean for site in by_site(writers, 2)]
    between = np.concatenate([site - site.mean(axis=0) for site in sites])
    covariance = within.T @ within / max(len(within) - len(writers), 1)
    scale = np.sqrt(covariance.diagonal()) + 1e-3
    covariance += _LETTERS * between.T @ between / max(len(between) - len(sites), 1)
    size = int(np.clip(len(within) // _LINES_PER_COMPONENT, _LEAST_SIZE, TEMPLATE_SIZE))
    covariance /= np.outer(scale, scale)
    if nuisance is not None:
        ignored = np.linalg.svd(nuisance / scale, full_matrices=False).Vh[:_NUISANCE_AXES]
        covariance -= covariance @ ignored.T @ ignored
        covariance -= ignored.T @ (ignored @ covariance)
    _, axes = np.linalg.eigh(covariance)
    return np.concatenate(sites).mean(axis=0), axes[:, -size:] / scale[:, None]
