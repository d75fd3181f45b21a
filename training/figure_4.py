"""The paper's Figure 4: the karate club in the disk, beside DeepWalk in the plane."""

from argparse import ArgumentParser
from dataclasses import replace

import networkx as nx
from matplotlib.figure import Figure

import hypkeras as hk
from training.deepwalk import PAPERS, WELL_TRAINED, deepwalk

parser = ArgumentParser(description=__doc__)
parser.add_argument("picture")
picture = parser.parse_args().picture

club = nx.karate_club_graph()
nx.set_edge_attributes(club, 1, "weight")  # the paper's copy has no weights
figure = Figure(figsize=(11, 9), layout="constrained")
disks, planes = figure.subplots(2, 2).T
for axes, method in zip(disks, ("paper", "walks"), strict=True):
    embedding = hk.embed_graph(club, method=method, labels="club")
    embedding.plot(axes=axes, title=f'method="{method}"')
protocols = {"DeepWalk, the paper's protocol": PAPERS, "DeepWalk, well trained": WELL_TRAINED}
for axes, (title, protocol) in zip(planes, protocols.items(), strict=True):
    vectors = deepwalk(embedding.graph, 2, protocol)
    hk.plots.draw(replace(embedding.scene(), tangent=vectors, geometry="euclidean"), axes, title)
figure.savefig(picture, dpi=90)
