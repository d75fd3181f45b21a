"""A spreadsheet's map, and what its run does and does not hold."""

import json

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import hypkeras as hk
from hypkeras_cli.main import main


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("wine"), load_wine(as_frame=True).frame
    table["cellar"] = np.resize(["north", "south"], len(table))
    table.to_csv(folder / "wine.csv", index=False)
    assert main(["tsne", str(folder / "wine.csv"), "-o", str(folder / "run"), "--quiet"]) == 0
    return folder, table


def purity(points, classes):
    neighbours = NearestNeighbors(n_neighbors=10).fit(points).kneighbors()[1]
    return (np.asarray(classes)[neighbours] == np.asarray(classes)[:, None]).mean()


def copies_of(values, folder):
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return sum(
        file.count(values.astype(kind).tobytes()) for file in files for kind in ("f4", "f8", "u1")
    )


def test_wine_maps_by_its_classes(wine):
    folder, table = wine
    assert purity(hk.load(folder / "run").embedding_, table["target"]) > 0.92


def test_a_new_table_goes_through_the_same_preparation(wine):
    folder, table = wine
    run = hk.load(folder / "run", rows=folder / "wine.csv")
    raw = table.iloc[:, :13].to_numpy()
    for rows in (
        table.iloc[:9, ::-1],
        raw[:9],
        hk.read_vectors(table[:9]),
        hk.read_vectors(table).data[:9],
    ):
        assert_allclose(run.transform(rows), run.embedding_[:9], atol=1e-4)
    with pytest.raises(ValueError, match="lacks the columns 'ash'"):
        run.transform(table.drop(columns="ash"))


def test_rows_are_added_from_a_shell_and_a_strange_one_stands_out(wine, command):
    folder, table = wine
    new = pd.concat([table[:3], table[:1].assign(alcohol=40, ash=9)]).iloc[:, ::-1]
    new.to_csv("new.csv", index=False)
    assert "--rows" in command(f"add {folder}/run new.csv -o more", status=1).err
    said = command(f"add {folder}/run new.csv -o more --rows {folder}/wine.csv").err
    assert "4 new rows, of which 1 are unlike" in said
    written = pd.read_csv("more/embedding.csv")
    assert_allclose(written[["x", "y"]][178:181], written[["x", "y"]][:3], atol=1e-4)
    assert written["novelty"][:178].isna().all()
    assert hk.load("more", rows=[folder / "wine.csv", "new.csv"]).novelty(table).max() < 1.5


def test_adding_to_a_run_that_holds_rows_stores_none_unasked(wine, command):
    folder, table = wine
    hk.load(folder / "run", rows=table).save("kept", keep_rows=True)
    table[:3].to_csv("new.csv", index=False)
    command("add kept new.csv -o more")
    assert hk.load("more").mapped_rows() is None


def test_any_column_colours_the_map_and_its_quality_is_kept(wine, command):
    folder, table = wine
    assert hk.load(folder / "run").scene("cellar").labels.texts().tolist() == list(table["cellar"])
    assert "--rows" in command(f"plot {folder}/run --labels ash -o a.png", status=1).err
    labels = hk.load(folder / "run", rows=table).scene("ash").labels
    assert_allclose(labels.classes[labels.first], table["ash"])
    kept, fresh = (
        json.loads(command(f"evaluate {folder}/run --json {more}").out)["euclidean"]
        for more in ("", f"--rows {folder}/wine.csv")
    )
    assert kept == pytest.approx(fresh, abs=1e-5)


def test_a_run_holds_no_rows_and_serves_its_points_by_id(flat_map, blobs, tmp_path):
    flat_map.save(tmp_path / "run", names=[f"r{row}" for row in range(300)])
    assert not copies_of(blobs[0][7], tmp_path)
    signatures = tf.saved_model.load(tmp_path / "run/saved_model").signatures
    answer = signatures["embed"](ids=tf.constant(["r7", "nobody"]))
    assert_array_equal(answer["points"], [flat_map.embedding_[7], [0, 0]])
    assert "transform" not in signatures
    with pytest.raises(ValueError, match=r"rows=\.\.\..*keep_rows=True"):
        hk.load(tmp_path / "run").transform(blobs[0])
    with pytest.raises(ValueError, match="checksum differs"):
        hk.load(tmp_path / "run", rows=blobs[0][::-1])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_kept_rows_are_stored_once_and_compactly(digits, metric, tmp_path):
    old, new = digits[0][:200], digits[0][200:210]
    tsne = hk.TSNE(metric=metric, max_iter=50, random_state=0).fit(old)
    tsne.save(tmp_path / "run", keep_rows=True)
    assert_allclose(hk.load(tmp_path / "run").transform(new), tsne.transform(new), atol=1e-4)
    if metric != "chebyshev":  # whose rows are compressed, since no SavedModel needs them
        assert copies_of(old[7], tmp_path) == 1
        assert (
            tmp_path / "run/saved_model/variables/variables.data-00000-of-00001"
        ).stat().st_size < 4 * old.size
        served = tf.saved_model.load(tmp_path / "run/saved_model").signatures["transform"]
        for _ in range(2):
            assert_allclose(
                served(x=tf.constant(new, tf.float32))["points"], tsne.transform(new), atol=1e-3
            )


def test_a_served_map_takes_rows_in_the_tables_own_units(wine, tmp_path):
    folder, table = wine
    run = hk.load(folder / "run", rows=table)
    run.model_.export(tmp_path)
    served = tf.saved_model.load(tmp_path).signatures["transform"]
    answer = served(x=tf.constant(table.iloc[:5, :13], tf.float32))
    assert_allclose(answer["points"], run.embedding_[:5], atol=1e-3)


def connectivities(rows):
    graph = sp.csr_array(kneighbors_graph(rows, 15, mode="distance"))
    distances = graph.data.reshape(-1, 15)
    graph.data = np.exp(3 - 3 * distances / distances.min(axis=1, keepdims=True)).ravel()
    return graph.maximum(graph.T)


def test_a_neighbour_graph_is_taken_as_affinities_and_a_gene_colours_it(digits):
    rows = digits[0][:400]
    cells = anndata.AnnData(rows, obsp={"connectivities": sp.csr_matrix(connectivities(rows))})
    tsne = hk.map_anndata(cells)
    assert hk.evaluation.map_quality(rows, cells.obsm["X_tsne"]).overall["recall"] > 0.6
    labels = tsne.scene(cells.var_names[20]).labels
    assert_array_equal(labels.classes[labels.first], rows[:, 20])
    with pytest.warns(UserWarning, match="taken as affinities"):
        guessed = hk.TSNE(metric="precomputed", random_state=0).fit(cells.obsp["connectivities"])
    assert_array_equal(guessed.embedding_, tsne.embedding_)


def test_a_symmetric_graph_of_small_distances_is_still_distances(digits, recwarn):
    graph = kneighbors_graph(digits[0][:200], 30, mode="distance", metric="cosine")
    tsne = hk.TSNE(metric="precomputed", perplexity=10, max_iter=50).fit(graph.maximum(graph.T))
    assert tsne.metric_ == "precomputed"


def test_affinities_go_in_and_exaggeration_tightens_clusters(blobs, flat_map):
    tsne = hk.TSNE(exaggeration=4, random_state=0).fit(hk.affinities.affinities(blobs[0]))
    assert purity(tsne.embedding_, blobs[1]) == 1

    def looseness(points):
        return points[blobs[1] == 0].std(axis=0).mean() / points.std(axis=0).mean()

    assert looseness(tsne.embedding_) < looseness(flat_map.embedding_) / 2
