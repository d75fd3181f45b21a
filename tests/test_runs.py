import csv
import itertools
import json
import shutil
from pathlib import Path

import keras
import networkx as nx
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
    loaded = hk.load(tmp_path / "run", rows=blobs[0] if kind == "disk_map" else None)
    assert loaded.get_params() == tsne.get_params()
    assert_array_equal(loaded.embedding_, tsne.embedding_)
    assert_allclose(loaded.transform(blobs[0] + 1), tsne.transform(blobs[0] + 1))
    assert (loaded.scene().names[5], loaded.scene().labels.first[5]) == ("r5", blobs[1][5])


def test_overwriting_is_asked_for_and_spares_the_users_files(club, run):
    mine = [run / name for name in ("notes.txt", "logs/mine.txt", "saved_model/assets/mine")]
    for path in mine:
        path.write_text("mine")
    run.chmod(0o700)
    with pytest.raises(FileExistsError, match="overwrite"):
        club.save(run)
    club.save(run, overwrite=True)
    assert hk.load(run).graph.attributes == club.graph.attributes
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert len(list(run.glob("logs/events*"))) == 1
    assert run.stat().st_mode & 0o777 == 0o700
    assert list(run.parent.iterdir()) == [run]


def test_a_folder_that_is_no_run_is_never_replaced(club, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(FileExistsError, match="not a run"):
        club.save(tmp_path, overwrite=True)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_earlier_run_alone(club, run, error, monkeypatch):
    def fail(*_, **__):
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


def test_an_input_that_has_the_name_of_a_runs_file_is_not_replaced(club, run):
    np.savez(run / "rows.npz", x=[1])
    assert hk.load(run).nodes == NAMES
    with pytest.raises(FileExistsError, match=r"rows\.npz is not as the earlier run wrote it"):
        club.save(run, overwrite=True)


def test_dropped_nodes_leave_no_trace(tmp_path):
    graph = nx.Graph([(1, 2), (2, 3), ("secret", "other")])
    nx.set_node_attributes(graph, {1: "kept", "secret": "secret too"}, "note")
    hk.embed_graph(graph, largest_component=True, labels="note", epochs=0).save(tmp_path / "run")
    for content in snapshot(tmp_path).values():
        assert b"secret" not in content
        assert "secret".encode("utf-32-le") not in content


def test_checkpoints_outlive_an_error_in_saving_and_a_file_managers_litter(
    command, monkeypatch, tmp_path
):
    def fail(*_):
        raise ValueError("No picture.")

    (tmp_path / "edges.txt").write_text("1 2\n2 3\n3 1\n")
    with monkeypatch.context() as patched:
        patched.setattr(contents, "write_pictures", fail)
        command("embed edges.txt -o run --epochs 1", status=1)
    (tmp_path / "run.partial/.DS_Store").touch()
    assert "afresh" not in command("embed edges.txt -o run --epochs 1 --resume").err
    assert not (tmp_path / "run.partial").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_during_a_checkpoint_is_an_ordinary_error(karate, tmp_path):
    (tmp_path / "draft.npz").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        hk.embed_graph(karate, epochs=1, checkpoint_dir=tmp_path, verbose=0)


def test_another_encoder_or_metric_cannot_resume(blobs, tmp_path):
    def parametric(activation):
        encoder = keras.layers.Dense(2, activation)
        return hk.ParametricTSNE(encoder=encoder, epochs=1, random_state=0)

    def by_power(power):
        return hk.TSNE(metric=lambda a, b: (abs(a - b) ** power).sum(), max_iter=50, random_state=0)

    for name, first, second in [
        ("encoder", parametric("tanh"), parametric("relu")),
        ("metric", by_power(1), by_power(2)),
    ]:
        first.fit(blobs[0][:40], checkpoint_dir=tmp_path / name)
        with pytest.raises(ValueError, match=f"differs in: {name}"):
            second.fit(blobs[0][:40], checkpoint_dir=tmp_path / name)


def test_exports_hold_any_name(tmp_path):
    embedding = hk.embed_graph([("a\x01", "a\x02"), ("a\x02", "New York")], epochs=0, verbose=0)
    embedding.to_gexf(tmp_path / "a.gexf")
    assert len(nx.read_gexf(tmp_path / "a.gexf")) == 3
    embedding.to_word2vec(tmp_path / "a.vec")
    table = hk.read_vectors(tmp_path / "a.vec")
    assert table.names[-1] == "New_York"
    assert_allclose(table.data, embedding.tangent, atol=1e-6)
