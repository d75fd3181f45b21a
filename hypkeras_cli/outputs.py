"""The commands that write one picture or file from a run."""

import itertools
from argparse import Namespace
from pathlib import Path

import hypkeras as hk
from hypkeras.basics.checks import check_choice
from hypkeras.basics.names import NodeIndex
from hypkeras.plots.canvas import render
from hypkeras.runs.folder import check_free, replace_file
from hypkeras.tsne.scoring import fidelity
from hypkeras_cli.inputs import graph_run, run_labels, say


def plot(arguments: Namespace) -> None:
    output = arguments.output or unused(arguments.run / "plot.png")
    kind = output.suffix.lower().lstrip(".")
    check_choice("--output", kind, ("png", "pdf", "svg", *["html"] * (not arguments.distortion)))
    check_free(output, arguments.overwrite)
    run = hk.load(arguments.run, rows=arguments.rows)
    scene = run.scene(run_labels(arguments, run), with_columns=kind == "html")
    scene.title = arguments.title or arguments.run.resolve().name
    if arguments.centre is not None:
        index = NodeIndex(scene.names or range(len(scene.tangent)))
        scene = scene.centred_on(index.rows([arguments.centre])[0])
    if kind == "html":
        content = hk.plots.Page(scene).html.encode()
    elif arguments.distortion:
        if isinstance(run, hk.GraphEmbedding):
            raise ValueError("--distortion is for maps, and this is a graph's run.")
        content = render(hk.plots.draw_distortion(scene, fidelity(run)), kind)
    else:
        content = render(hk.plots.draw(scene, title=arguments.title, hubs=arguments.hubs), kind)
    replace_file(output, content)
    say(f"Wrote {output}")


def export(arguments: Namespace) -> None:
    suffix = arguments.output.suffix.lower()
    check_choice("--output", suffix, (".gexf", ".txt", ".vec", ".w2v"))
    run = graph_run(arguments.run)
    write = run.to_gexf if suffix == ".gexf" else run.to_word2vec
    write(arguments.output, arguments.overwrite)
    say(f"Wrote {arguments.output}")


def unused(path: Path) -> Path:
    """`path`, or if that is taken the first free one of `path-2`, `path-3` and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(one for one in itertools.chain([path], numbered) if not one.exists())
