"""Hierarchies in the formats of biology: OBO ontologies and Newick trees."""

import io
import itertools
from collections import Counter

import networkx as nx
import newick
import obonet

from hypkeras.files.cells import NUMBER, is_a
from hypkeras.files.convert import from_networkx
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.source import Source
from hypkeras.graphs.graph import Graph


def read_obo(source: Source, options: EdgeOptions) -> Graph:
    """Terms are named by their ids, and only `is_a` makes a parent."""
    ontology = obonet.read_obo(io.StringIO(source.text()), ignore_obsolete=False)
    is_current = dict(ontology.nodes(data="is_obsolete", default="false"))
    terms = nx.DiGraph()
    for term, data in ontology.nodes(data=True):
        if is_current[term] != "true":
            terms.add_node(term, **{key: data[key] for key in ("name", "namespace") if key in data})
    skipped = Counter({"obsolete": len(ontology) - len(terms)})
    for child, parent, relation in ontology.edges(keys=True):
        if relation == "is_a" and child in terms and parent in terms:
            terms.add_edge(child, parent)
        else:
            skipped[relation] += 1
    graph = from_networkx(terms, directed=True)
    graph.report |= {"hierarchy": "its format", "skipped": dict(+skipped)}
    return graph


def read_newick(source: Source, options: EdgeOptions) -> Graph:
    """A clade without a name of its own is `clade 1`, `clade 2` and so on, from the root down."""
    trees = newick.loads(source.text().replace("\n", "").strip())
    if len(trees) != 1:
        raise ValueError(
            f"It holds {len(trees):,} trees. Save the one to read in a file of its own."
        )
    nodes = list(trees[0].walk())
    # An inner node's label is often its support, such as 95 or 0.8/100.
    labels = [(node.unquoted_name or "").strip() for node in nodes]
    is_support = [
        bool(node.descendants) and is_a(f"({NUMBER})(/({NUMBER}))*", label)
        for node, label in zip(nodes, labels, strict=True)
    ]
    uses = Counter(label for label, skip in zip(labels, is_support, strict=True) if not skip)
    if repeated := [
        label
        for node, label in zip(nodes, labels, strict=True)
        if label and node.is_leaf and uses[label] > 1
    ]:
        raise ValueError(f"More than one leaf is called {repeated[0]!r}.")
    spare = (name for number in itertools.count(1) if (name := f"clade {number}") not in uses)
    tree, names = nx.DiGraph(), {}
    for node, label, skip in zip(nodes, labels, is_support, strict=True):
        name = names[id(node)] = label if label and not skip and uses[label] == 1 else next(spare)
        tree.add_node(name, **({"length": node.length} if node.length else {}))
        if node.ancestor is not None:
            tree.add_edge(name, names[id(node.ancestor)])
    graph = from_networkx(tree, directed=True)
    graph.report["hierarchy"] = "its format"
    return graph
