import anndata
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import hypkeras as hk
from hypkeras.files.label_file import graph_labels

DATA = np.array([[1.5, 2], [3, 4], [5, -6e-3]])
FRAME = pd.DataFrame(DATA, columns=["u", "v"]).assign(id=["007", "NA", "Zoë"], label=list("xyx"))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda path: FRAME.to_csv(path, index=False)),
        ("a.csv.gz", FRAME.assign(note=["one, two", "b", "c"]).to_csv),
        ("a.tsv", lambda path: FRAME.to_csv(path, sep="\t", lineterminator="\r\n", index=False)),
        ("a", lambda path: FRAME.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig")),
        ("a.xlsx", lambda path: FRAME.to_excel(path, index=False)),
        ("a.parquet", FRAME.to_parquet),
    ],
)
def test_ids_and_labels_are_told_from_vectors(name, write, tmp_path):
    write(tmp_path / name)
    table = hk.read_vectors(tmp_path / name)
    assert_array_equal(table.data, DATA)
    assert (table.names, list(table.labels)) == (["007", "NA", "Zoë"], list("xyx"))


def test_bare_numbers_keep_their_first_row(tmp_path):
    np.savetxt(tmp_path / "a.txt", DATA)
    np.save(tmp_path / "a.npy", DATA)
    np.savez(tmp_path / "a.npz", x=DATA, y=[0, 1, 0])
    pd.DataFrame(DATA).to_csv(tmp_path / "a.csv")
    for path in tmp_path.iterdir():
        assert_array_equal(hk.read_vectors(path).data, DATA)


def test_a_slip_is_named_by_line_and_column(tmp_path):
    for cell in ("inf", "4..2", "l2"):
        (tmp_path / "a.csv").write_text(f"u,v\n1,2\n3,{cell}\n5,6\n")
        with pytest.raises(ValueError, match="Line 3: column 'v'"):
            hk.read_vectors(tmp_path / "a.csv")


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", DATA.astype(object))
    with pytest.raises(ValueError, match="pickle"):
        hk.read_vectors(tmp_path / "a.npy")


def test_anndata_is_read_and_gets_its_map_back(blobs, flat_map, tmp_path):
    anndata.settings.allow_write_nullable_strings = True  # which pandas 3's names are
    cells = anndata.AnnData(np.ones((300, 3)), obsm={"X_pca": blobs[0]})
    cells.write_h5ad(tmp_path / "a.h5ad")
    assert_array_equal(hk.read_vectors(tmp_path / "a.h5ad").data, blobs[0])
    assert hk.read_vectors(tmp_path / "a.h5ad", key="X").data.shape == (300, 3)
    hk.map_anndata(cells)
    assert_array_equal(cells.obsm["X_tsne"], flat_map.embedding_)
    with pytest.raises(ValueError, match="already holds"):
        hk.map_anndata(cells)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c 2\na 1\n", ["1", "", "2"]),
        ("Label,Id\r\nred fox,c\r\nowl,b\r\nelk,stranger\r\n", ["", "owl", "red fox"]),
        ("b 1 2\na 2\nc 1\n", ["2", "1; 2", "1"]),
        ("person;team\nb;x\nb;y\na;y\n", ["y", "x; y", ""]),
        ("a,1.1\nb,1.10\nc,1.1\n", ["1.1", "1.10", "1.1"]),
        ("who,red,blue\nc,0,1\na,1,1\nb,1,0\n", ["blue; red", "red", "blue"]),
        (",node,kind\n0,c,x\n1,a,y\n", ["y", "", "x"]),
    ],
)
def test_labels_are_matched_by_name(text, expected, tmp_path):
    (tmp_path / "labels").write_bytes(text.encode())
    graph = hk.as_graph([("a", "b"), ("b", "c")])
    assert list(graph_labels(tmp_path / "labels", graph).texts()) == expected


def test_labels_for_other_nodes_are_an_error(karate):
    with pytest.raises(ValueError, match="No label belongs to a node"):
        graph_labels({"x": 1}, karate)
