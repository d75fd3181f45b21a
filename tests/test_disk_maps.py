import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import spearmanr
from sklearn import manifold

import hypkeras as hk
from hypkeras.evaluation import map_quality


def test_a_disk_map_keeps_neighbours_and_stays_off_the_rim(disk_map, flat_map, blobs):
    disk = map_quality(blobs[0], disk_map.embedding_, geometry="hyperbolic")
    assert disk.recall.mean() > 0.9 * map_quality(blobs[0], flat_map.embedding_).recall.mean()
    assert 0.3 < np.median(np.linalg.norm(disk_map.embedding_, axis=1)) < 0.97


def test_a_tree_keeps_its_path_lengths_better_in_the_disk():
    lengths, scores = nx.floyd_warshall_numpy(nx.balanced_tree(3, 5)), {}
    for geometry in ("hyperbolic", "euclidean"):
        tsne = hk.TSNE(metric="precomputed", geometry=geometry, random_state=0).fit(lengths)
        shown = [tsne.distances_from(row) for row in range(0, 364, 5)]
        scores[geometry] = spearmanr(np.ravel(shown), lengths[::5].ravel()).statistic
    assert scores["hyperbolic"] > scores["euclidean"]


def test_recentring_keeps_distances_from_the_chosen_point(disk_map):
    radii = 2 * np.arctanh(np.linalg.norm(disk_map.recentred(9), axis=1))
    assert_allclose(radii, disk_map.distances_from(9), atol=1e-8)


def test_new_rows_land_beside_their_neighbours(disk_map, blobs):
    placed = disk_map.transform(blobs[0] + 0.01)
    assert np.median(np.linalg.norm(placed - disk_map.embedding_, axis=1)) < 0.02


def test_an_embedding_is_mapped_by_its_hyperbolic_distances(taxonomy):
    tsne = hk.TSNE(metric="poincare", geometry="hyperbolic", perplexity=10, random_state=0)
    points = tsne.fit_transform(taxonomy)
    ours = map_quality(taxonomy.tangent, points, 5, "tangent", "hyperbolic").overall
    flat = manifold.TSNE(perplexity=10, random_state=0).fit_transform(taxonomy.poincare)
    theirs = map_quality(taxonomy.tangent, flat, 5, "tangent").overall
    assert ours["recall"] > theirs["recall"]
    assert ours["correlation"] > theirs["correlation"]


def test_the_picture_of_many_dimensions_keeps_the_root_central(taxonomy):
    radii = np.linalg.norm(taxonomy.scene().tangent, axis=1)
    depth = np.array([len(name) for name in taxonomy.nodes])
    assert radii[depth == 1] < np.percentile(radii, 5)
    assert radii[depth == 2].mean() < radii[depth == 5].mean()


def test_a_disk_needs_two_dimensions(blobs):
    with pytest.raises(ValueError, match="n_components"):
        hk.TSNE(1, geometry="hyperbolic").fit(blobs[0])
