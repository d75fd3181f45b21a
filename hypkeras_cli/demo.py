"""`hypkeras demo`: both main jobs, on data that comes with networkx and scikit-learn."""

import shlex
from argparse import Namespace
from pathlib import Path

import networkx as nx
from sklearn.datasets import load_digits

import hypkeras as hk
from hypkeras.runs.folder import writing
from hypkeras_cli.outputs import unused


def demo(arguments: Namespace) -> None:
    output = arguments.output or unused(Path("runs/demo"))
    with writing(output, arguments.overwrite) as draft:
        club = hk.embed_graph(nx.karate_club_graph(), labels="club", log_dir=draft.logs)
        club.write(draft.folder, name=draft.name)
    score = hk.evaluate(club, tasks=["classification"]).loc["macro_f1", "hyperbolic"]
    print(f"Karate club: macro-F1 {score:.2f} at telling the two factions apart.")
    with writing(output / "digits", arguments.overwrite) as draft:
        pixels, digits = load_digits(return_X_y=True)
        tsne = hk.TSNE(random_state=0, verbose=1).fit(pixels, digits, log_dir=draft.logs)
        tsne.write(draft.folder, name=draft.name)
    trust = hk.evaluation.map_quality(pixels, tsne.embedding_).overall["trustworthiness"]
    print(f"Digits: t-SNE map with KL {tsne.kl_divergence_:.2f} and trustworthiness {trust:.3f}.")
    for folder in (output, output / "digits"):
        print(f"Open {folder / 'embedding.png'} or {folder / 'embedding.html'}")
    print(f"SavedModel: {output / 'saved_model'}")
    print(f"Training logs: tensorboard --logdir {shlex.quote(str(output))}")
