"""95% intervals: from a bootstrap over documents, or from a standard error."""

from collections.abc import Callable
from functools import lru_cache
from math import cos, exp, lgamma, pi, sqrt, tan
from statistics import NormalDist
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from agreement.measures.arrays import Floats, blocks
from agreement.measures.result import Interval

MIN_DOCUMENTS = 10
RESAMPLES = 1000

_UPPER_TAIL = 0.975
_SEED = 1960
_CACHE_BYTES = 64 * 2**20
_SINGLE_THREAD_PRODUCT = 2**18  # OpenBLAS shares out anything with more multiplications

_cached_draws: dict[int, NDArray[np.uint8]] = {}
_cache_lock = Lock()


def normal_interval(value: float, se: float) -> Interval:
    margin = NormalDist().inv_cdf(_UPPER_TAIL) * se
    return Interval("formula", value - margin, value + margin, se)


def student_interval(value: float, se: float, items: int) -> Interval:
    margin = student_quantile(items - 1) * se
    return Interval("formula", value - margin, min(1.0, value + margin), se)


def bootstrap_interval(sums: Floats, coefficient: Callable[[Floats], Floats]) -> Interval | None:
    """Resample whole documents, because the items of one document are not independent.

    Args:
        sums: A row per document of the sums that the coefficient is made from. They add up
            over documents, so one matrix product gives the totals of every resample.
        coefficient: From rows of totals to a value for each, NaN where it is undefined.
    """
    documents = len(sums)
    values = coefficient(_resampled_totals(sums))
    values = np.sort(values[~np.isnan(values)])
    if len(values) < 2:
        return None
    tail = _expanded_tail(documents)
    low, high = np.interp([tail, 1 - tail], np.linspace(0, 1, len(values)), values)
    return Interval("bootstrap", low, high, float(values.std(ddof=1)))


def _resampled_totals(sums: Floats) -> Floats:
    """draws @ sums, a strip of resamples at a time.

    On a busy server, waiting for a second thread takes far longer than a small product does.
    So strips stay small enough for one thread, unless the product is large anyway.
    """
    draws = _draws(len(sums))
    height = _SINGLE_THREAD_PRODUCT // sums.size
    if height < 4:
        height = RESAMPLES // 4
    strips = (draws[top : top + height] for top in range(0, RESAMPLES, height))
    return np.vstack([strip.astype(np.float64) @ sums for strip in strips])


def _expanded_tail(documents: int) -> float:
    """The share to cut from each end: the expanded percentile interval (Hesterberg 2015).

    Plain percentiles are too narrow for few documents, as z is where t is called for.
    """
    return NormalDist().cdf(-sqrt(documents / (documents - 1)) * student_quantile(documents - 1))


@lru_cache(maxsize=1024)
def student_quantile(df: int) -> float:
    """The upper 2.5% point of t. SciPy has it, but would stay in each worker's memory with 15 MB.

    With t = √df · tan θ, the density of θ is proportional to cos θ ^ (df - 1). Newton's method
    finds the θ up to which it has the wanted area, which Gauss-Legendre quadrature measures.
    """
    wanted = (_UPPER_TAIL - 0.5) * sqrt(pi) * exp(lgamma(df / 2) - lgamma((df + 1) / 2))
    nodes, weights = np.polynomial.legendre.leggauss(32)
    angle = 0.0
    for _ in range(12):
        area = angle / 2 * weights @ np.cos(angle / 2 * (nodes + 1)) ** (df - 1)
        angle += (wanted - area) / cos(angle) ** (df - 1)
    return sqrt(df) * tan(angle)


def _draws(documents: int) -> NDArray[np.uint8]:
    """How often each resample holds each document. The most recently used are kept."""
    with _cache_lock:
        draws = _cached_draws.pop(documents, None)
        if draws is None:
            draws = _draw(documents)
        _cached_draws[documents] = draws
        while sum(_cached_draws) * RESAMPLES > _CACHE_BYTES:
            del _cached_draws[next(iter(_cached_draws))]
        return draws


def _draw(documents: int) -> NDArray[np.uint8]:
    # Unlike Generator, RandomState promises the same numbers in every version of NumPy.
    random = np.random.RandomState(_SEED)
    draws = np.empty((RESAMPLES, documents), dtype=np.uint8)
    for block in blocks(RESAMPLES, documents):
        picks = random.randint(documents, size=draws[block].shape, dtype=np.int32)
        cells = picks + documents * np.arange(len(picks))[:, None]
        draws[block] = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
    return draws
