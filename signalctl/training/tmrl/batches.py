"""From tracks of many shapes to padded batches."""

import warnings
from typing import NamedTuple

import numpy as np
import torch
from scipy.cluster.vq import kmeans2

from signalctl.training.tmrl.experience import Track
from signalctl.training.tmrl.model import Batch

CHUNK = 32  # decisions


class Chunk(NamedTuple):
    """Some decisions of one track."""

    track: Track
    decisions: np.ndarray
    junction: int
    cluster: int


def clusters_of(tracks: list[Track], count: int, rng: np.random.Generator) -> np.ndarray:
    """k-means on the junctions' shape and traffic."""
    traits = np.array([track.shape_and_traffic for track in tracks])
    traits = (traits - traits.mean(axis=0)) / (traits.std(axis=0) + 0.1)
    # An empty cluster does no harm.
    with warnings.catch_warnings(action="ignore"):
        return kmeans2(traits, min(count, len(traits)), minit="points", seed=rng)[1]


def shuffled_chunks(whole: list[Chunk], rng: np.random.Generator) -> list[Chunk]:
    """Every decision of the tracks, in chunks of one size; a track's last chunk repeats a few."""
    chunks = [
        track._replace(decisions=part)
        for track in whole
        for part in np.resize(rng.permutation(track.decisions), (-(-len(track.decisions) // CHUNK), CHUNK))
    ]
    return [chunks[at] for at in rng.permutation(len(chunks))]


def by_size(chunks: list[Chunk], groups: int = 3) -> list[Batch]:
    """A few batches of similar junctions, which wastes less on padding than one would."""
    ordered = sorted(chunks, key=lambda chunk: chunk.track.rows["service"][0].size)
    if ordered[0].track.rows["service"][0].shape == ordered[-1].track.rows["service"][0].shape:
        groups = 1
    size = -(-len(ordered) // groups)
    return [collate(ordered[start : start + size]) for start in range(0, len(ordered), size)]


def collate(chunks: list[Chunk]) -> Batch:
    arrays = {}
    for name, first in chunks[0].track.rows.items():
        shapes = [chunk.track.rows[name].shape[1:] for chunk in chunks]
        arrays[name] = np.zeros(
            (len(chunks), len(chunks[0].decisions), *map(max, zip(*shapes, strict=True))), first.dtype
        )
        for at, (chunk, shape) in enumerate(zip(chunks, shapes, strict=True)):
            arrays[name][at][(slice(None), *(slice(size) for size in shape))] = chunk.track.rows[name][chunk.decisions]
    for flag, name in (("is_lane", "lanes"), ("is_phase", "phases")):
        sizes = np.array([chunk.track.rows[name].shape[1] for chunk in chunks])
        arrays[flag] = np.arange(sizes.max()) < sizes[:, None, None]
    arrays["junction"] = np.array([chunk.junction for chunk in chunks])
    arrays["cluster"] = np.array([chunk.cluster for chunk in chunks])
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
