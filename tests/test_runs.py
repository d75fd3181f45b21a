import csv
import itertools
import json
import shutil

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hypkeras as hk
from hypkeras.runs import contents
from hypkeras.runs.folder import writing

NAMES = ["007", "1e3", "NA", "Zoë", 10**20, -5, "=1+1", "@sum", 'a,"b"\nc', "$x^$"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    edges, folder = list(itertools.pairwise(NAMES)), tmp_path_factory.mktemp("a") / "run"
    embedding = hk.embed_graph(edges, labels=["-x", "y"] * 5, epochs=0, verbose=0)
    embedding.save(folder)
    return embedding, folder


@pytest.fixture
def run(saved, tmp_path):
    return shutil.copytree(saved[1], tmp_path / "run")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_graph_run_comes_back_whole(saved):
    embedding, loaded = saved[0], hk.load(saved[1])
    assert (loaded.nodes, loaded.settings) == (NAMES, embedding.settings)
    assert_array_equal(loaded.points, embedding.points)
    assert_array_equal(loaded.labels.texts(), embedding.labels.texts())
    assert (loaded.graph.adjacency != embedding.graph.adjacency).nnz == 0


def test_formulas_are_text_in_the_csv_and_exact_in_the_npz(saved):
    with (saved[1] / "embedding.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["node"] for row in rows[5:9]] == ["-5", "'=1+1", "'@sum", NAMES[8]]
    assert rows[0]["label"] == "'-x"
    with np.load(saved[1] / "embedding.npz") as stored:
        assert stored["nodes"].tolist() == list(map(str, NAMES))


@pytest.mark.parametrize("kind", ["disk_map", "parametric"])
def test_a_map_run_comes_back_whole(kind, blobs, request, tmp_path):
    tsne = request.getfixturevalue(kind)
    tsne.save(tmp_path / "run", labels=blobs[1], names=[f"r{row}" for row in range(300)])
    loaded = hk.load(tmp_path / "run")
    assert loaded.get_params() == tsne.get_params()
    assert_array_equal(loaded.embedding_, tsne.embedding_)
    assert_allclose(loaded.transform(blobs[0] + 1), tsne.transform(blobs[0] + 1))
    assert (loaded.scene().names[5], loaded.scene().labels.first[5]) == ("r5", blobs[1][5])


def test_overwriting_is_asked_for_and_spares_the_users_files(club, run):
    (run / "notes.txt").write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite"):
        club.save(run)
    club.save(run, overwrite=True)
    assert hk.load(run).graph.attributes == club.graph.attributes
    assert (run / "notes.txt").read_text() == "mine"
    assert list(run.parent.iterdir()) == [run]


def test_a_folder_that_is_no_run_is_never_replaced(club, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(FileExistsError, match="not a run"):
        club.save(tmp_path, overwrite=True)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_earlier_run_alone(club, run, error, monkeypatch):
    def fail(*_):
        raise error

    before = snapshot(run.parent)
    monkeypatch.setattr(contents, "write_model", fail)
    with pytest.raises(type(error)):
        club.save(run, overwrite=True)
    assert snapshot(run.parent) == before


def test_a_kill_between_the_two_renames_loses_nothing(run):
    before = snapshot(run.parent)
    (run.parent / "run.partial").mkdir()
    run.rename(run.parent / "run.partial/earlier")
    with pytest.raises(FileExistsError, match="already exists"), writing(run):
        pass
    assert snapshot(run.parent) == before


def test_two_writers_cannot_share_a_folder(club, tmp_path):
    with writing(tmp_path / "run"), pytest.raises(FileExistsError, match="Another process"):
        club.save(tmp_path / "run")


@pytest.mark.parametrize("name", ["run.json", "model.keras", "embedding.npz", "graph.npz"])
def test_a_damaged_run_says_so(run, name):
    (run / name).write_bytes((run / name).read_bytes()[:100])
    with pytest.raises(ValueError, match=f"damaged: {name}"):
        hk.load(run)


def test_a_newer_run_asks_for_an_upgrade(run):
    (run / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ValueError, match=r"version 99.*Upgrade"):
        hk.load(run)


def test_a_run_from_a_newer_keras_is_not_called_damaged(run, monkeypatch):
    def fail(*_, **__):
        raise TypeError("Unrecognized keyword arguments passed to Dense")

    monkeypatch.setattr(keras.saving, "load_model", fail)
    monkeypatch.setattr(keras, "__version__", "3.0.0")
    with pytest.raises(ValueError, match=r"intact.*this is 3\.0\.0\. Upgrade Keras"):
        hk.load(run)


def test_both_kinds_of_run_take_labels_when_they_are_saved(club, flat_map, tmp_path):
    for name, result in {"graph": club, "map": flat_map}.items():
        labels = np.arange(len(result.scene().tangent)) % 3
        result.save(tmp_path / name, labels=labels)
        assert_array_equal(hk.load(tmp_path / name).scene().labels.first, labels)


class Interrupt(keras.callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        if epoch == 2:
            raise KeyboardInterrupt


def test_a_resumed_map_equals_an_uninterrupted_one(flat_map, blobs, tmp_path):
    tsne = hk.TSNE(random_state=0)
    with pytest.raises(KeyboardInterrupt):
        tsne.fit(blobs[0], checkpoint_dir=tmp_path, callbacks=[Interrupt()])
    tsne.fit(blobs[0], checkpoint_dir=tmp_path, callbacks=[seen := keras.callbacks.History()])
    assert seen.epoch[0] > 0
    assert_array_equal(tsne.embedding_, flat_map.embedding_)
    with pytest.raises(ValueError, match="another job, which differs in: data"):
        tsne.fit(blobs[0][::-1], checkpoint_dir=tmp_path)
