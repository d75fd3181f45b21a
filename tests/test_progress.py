import time

import numpy as np
import pytest

import hypkeras as hk
from hypkeras.basics import progress


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 1e-3)
    monkeypatch.setattr(progress, "_SECONDS_A_TICK", 0.01)


def test_a_short_stage_says_nothing(capsys):
    with progress.stage("Reading"):
        progress.counting(1)()
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("verbose", [0, 1])
def test_a_long_stage_shows_a_clock_though_nothing_is_counted(impatient, verbose, capsys):
    with progress.stage("Reading", verbose):
        time.sleep(0.4)
        assert ("Reading: 00:00" in capsys.readouterr().err) == bool(verbose)


def test_the_search_and_the_initialisation_count_their_work(impatient, capsys):
    random = np.random.default_rng(0)
    hk.TSNE(max_iter=1, verbose=1).fit(random.normal(size=(13_000, 20)))
    hk.embed_graph(random.integers(50_000, size=(300_000, 2)), dim=16, epochs=0)
    said = capsys.readouterr().err
    assert "Finding neighbours: 100%" in said
    assert "Initialising: 100%" in said
