import json
import signal
import subprocess
import sys
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import hypkeras as hk
from hypkeras.files.graph_file import FORMATS
from hypkeras.geometry.measures import GEOMETRIES
from hypkeras.graph_embedding.methods import METHODS
from hypkeras.graph_embedding.scoring import TASKS as GRAPH_TASKS
from hypkeras.tsne.scoring import TASKS as MAP_TASKS
from hypkeras.tsne.training import VARIANTS
from hypkeras_cli import choices
from hypkeras_cli.main import main

RUN_FILES = {"model.keras", "saved_model", "logs", "run.json"}
RUN_FILES |= {f"embedding.{kind}" for kind in ("npz", "csv", "png", "html")}


@pytest.fixture(autouse=True)
def edges_file(tmp_path):
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "edges.txt", data=False)


def test_help_does_not_import_the_library(python):
    script = "import sys, hypkeras_cli.main as m; m.build_parser(); print('numpy' in sys.modules)"
    assert python("-c", script).strip() == "False"


def test_the_demo_writes_two_runs(command, tmp_path):
    command("demo -o run")
    for folder in (tmp_path / "run", tmp_path / "run/digits"):
        assert {entry.name for entry in folder.iterdir()} >= RUN_FILES


def test_a_graph_from_its_file_to_answers(command, tmp_path):
    (tmp_path / "labels.csv").write_text("".join(f"{n},{n > 16}\n" for n in range(33, -1, -1)))
    (tmp_path / "new.csv").write_text("source,target\nnew,0\n")
    (tmp_path / "names.txt").write_text("2\n3\n")
    said = command("embed edges.txt -o run --dim 4 --labels labels.csv --epochs 2").err
    assert "34 nodes and 78 undirected edges" in said
    run = hk.load("run")
    assert run.labels.texts()[0] == "False"

    found = json.loads(command("nearest run 0 --file names.txt -k 2 --json").out)
    assert [(one["other"], one["distance"]) for one in found[:2]] == run.nearest(0, 2)
    assert [one["node"] for one in found] == [0, 0, 2, 2, 3, 3]
    assert json.loads(command("distance run 0 9 --json").out)[0]["distance"] == run.distance(0, 9)
    scores = json.loads(command("evaluate run --tasks classification routing --json").out)
    assert scores["hyperbolic"]["macro_f1"] > 0.6
    command("add run new.csv -o grown")
    assert_array_equal(hk.load("grown").points[:-1], run.points)
    command("plot run --centre 33 -o disk.svg")
    assert "<svg" in (tmp_path / "disk.svg").read_text()
    command("export run -o run.gexf")
    assert len(nx.read_gexf("run.gexf")) == 34
    assert "no node '99'" in command("nearest run 99", status=1).err
    assert "already exists" in command("embed edges.txt -o run", status=1).err


def test_a_table_from_its_file_to_a_judged_map(command, blobs, tmp_path):
    frame = pd.DataFrame(blobs[0]).add_prefix("gene").assign(stage=blobs[1])
    frame.set_axis([f"cell{row}" for row in range(300)]).to_csv("cells.csv")
    command("tsne cells.csv -o run --labels stage --perplexity 20")
    written = pd.read_csv("run/embedding.csv")
    assert (written["id"][4], hk.load("run").n_features_in_) == ("cell4", 8)
    assert_array_equal(written["label"], blobs[1])
    assert json.loads(command("evaluate run --json").out)["euclidean"]["trustworthiness"] > 0.95
    command("plot run --distortion")
    assert (tmp_path / "run/plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_bad_job_leaves_nothing_behind(command, tmp_path):
    assert "`dim`" in command("embed edges.txt -o run --dim 1", status=1).err
    assert "Training" not in command("embed edges.txt -o edges.txt/run", status=1).err
    assert [entry.name for entry in tmp_path.iterdir()] == ["edges.txt"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_to_the_same_result(command, how, tmp_path):
    line = "embed edges.txt -o run --epochs 6"
    arguments = [sys.executable, "-m", "hypkeras_cli", *line.split(), "--quiet"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        while not any(tmp_path.glob("run.partial/checkpoints/checkpoint.*")):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        process.send_signal(how)
        said = process.stderr.read().split("\n")
    assert all(one.startswith(("Read ", "hypkeras: interrupted")) for one in said if one), said
    assert not (tmp_path / "run").exists()
    assert "--resume" in command(line, status=1).err
    assert "differs in: dim" in command(f"{line} --resume --dim 3", status=1).err
    command(f"{line} --resume")
    whole = hk.embed_graph("edges.txt", epochs=6, verbose=0)
    assert_array_equal(np.load("run/embedding.npz")["radius"], whole.radius)


def test_ctrl_c_is_not_lost_in_a_finaliser(command, monkeypatch):
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    def demo(_):
        Interrupted()
        for _ in range(200):
            time.sleep(0.01)

    monkeypatch.setattr("hypkeras_cli.commands.demo", demo)
    assert "interrupted" in command("demo", status=130).err


def test_the_commands_choices_are_the_librarys():
    assert tuple(map(tuple, (METHODS, GEOMETRIES, FORMATS, VARIANTS, GRAPH_TASKS, MAP_TASKS))) == (
        choices.METHODS,
        choices.GEOMETRIES,
        choices.FORMATS,
        choices.VARIANTS,
        choices.GRAPH_TASKS,
        choices.MAP_TASKS,
    )


def test_missing_links_and_communities_from_a_shell(club, tmp_path, capsys):
    club.save(tmp_path / "club")
    (tmp_path / "among.txt").write_text("9\n16\n")
    options = ["--missing-links", "--among", str(tmp_path / "among.txt"), "--json"]
    assert main(["nearest", str(tmp_path / "club"), "0", *options]) == 0
    answers = [(one["other"], one["chance"]) for one in json.loads(capsys.readouterr().out)]
    assert answers == club.missing_links(0, among=[9, 16])
    assert main(["communities", str(tmp_path / "club"), "--json"]) == 0
    numbers = [one["community"] for one in json.loads(capsys.readouterr().out)]
    assert numbers == club.communities().tolist()


def test_a_taxonomy_from_a_shell_with_no_options(command, parents):
    pd.DataFrame(parents, columns=["child", "parent"]).to_csv("taxonomy.csv", index=False)
    assert "its header shows a hierarchy" in command("embed taxonomy.csv -o run --epochs 0").err

    def answers(line, column="other"):
        return [one[column] for one in json.loads(command(f"{line} --json").out)]

    assert answers("nearest run nabc --ancestors") == ["nab", "na", "n"]
    assert len(answers("nearest run nab --descendants")) == 12
    assert set(answers("nearest run nabca --similar-leaves -k 2")) == {"nabcb", "nabcc"}
    assert answers("common-ancestor run nabc nacc", "ancestor") == ["na"]
