"""Take a taxonomy from a file of (child, parent) rows to queries, a new node and a served model."""

from argparse import ArgumentParser
from pathlib import Path

import tensorflow as tf

import hypkeras as hk

parser = ArgumentParser(description=__doc__)
parser.add_argument("run", type=Path, help="the run folder to write")
parser.add_argument("--edges", default=Path(__file__).with_name("instruments.csv"))
parser.add_argument(
    "--new", nargs=2, default=["viola da gamba", "bowed"], metavar=("NODE", "PARENT")
)
arguments = parser.parse_args()
node, parent = arguments.new

taxonomy = hk.embed_graph(arguments.edges, dim=5)
print(hk.evaluate(taxonomy, tasks=["reconstruction"]))
print(f"Under {parent}:", taxonomy.descendants(parent))

grown = taxonomy.add_nodes([(node, parent)])
print(f"Ancestors of {node}:", grown.ancestors(node))
grown.save(arguments.run)

served = tf.saved_model.load(arguments.run / "saved_model")
print("Served:", served.signatures["ancestors"](nodes=tf.constant([node]))["nodes"])
