"""The commands that write a run folder."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

import hypkeras as hk
from hypkeras.basics.labels import as_labels
from hypkeras.runs.folder import writing
from hypkeras_cli.inputs import (
    chosen,
    features_file,
    graph_file,
    graph_run,
    node_labels,
    row_labels,
    say,
)


def embed(arguments: Namespace) -> None:
    with writing(arguments.output, arguments.overwrite, arguments.resume) as draft:
        directed = arguments.directed
        if directed is None and (arguments.closure or arguments.reverse):
            directed = True
        graph = graph_file(arguments.graph, arguments, directed)
        labels = node_labels(arguments, graph)
        embedding = hk.embed_graph(
            graph,
            **chosen(arguments, "dim", "method", "geometry", "directed", "closure", "reverse"),
            **chosen(arguments, "largest_component", "epochs", "learning_rate", "p", "q", "seed"),
            features=features_file(arguments.features),
            start=None if arguments.start is None else graph_run(arguments.start),
            labels=labels,
            verbose=not arguments.quiet,
            log_dir=draft.logs,
            checkpoint_dir=draft.checkpoints,
        )
        embedding.write(draft.folder)
    say(f"Wrote {arguments.output}")


def tsne(arguments: Namespace) -> None:
    with writing(arguments.output, arguments.overwrite, arguments.resume) as draft:
        from_file = arguments.labels is not None and Path(arguments.labels).is_file()
        options = chosen(arguments, "id", "ignore", "key", "header", "delimiter")
        table = hk.read_vectors(
            arguments.data, label=None if from_file else arguments.labels, **options
        )
        say(f"Read {arguments.data.name}: {table.describe()}.")
        count = table.data.shape[0]
        labels = None if table.labels is None else as_labels(table.labels, count)
        if from_file:
            labels = row_labels(arguments, table.names, count)
        perplexity = arguments.perplexity or [30.0]
        estimator = hk.TSNE(
            arguments.dim,
            perplexity=perplexity[0] if len(perplexity) == 1 else perplexity,
            max_iter=arguments.steps,
            random_state=arguments.seed,
            verbose=not arguments.quiet,
            **chosen(arguments, "metric", "curvature", "geometry", "variant", "tail"),
        )
        estimator.fit(table.data, labels, log_dir=draft.logs, checkpoint_dir=draft.checkpoints)
        estimator.write(draft.folder, names=table.names, report=table.report)
    say(f"Wrote {arguments.output} (KL divergence {estimator.kl_divergence_:.3f})")


def add(arguments: Namespace) -> None:
    with writing(arguments.output, arguments.overwrite) as draft:
        old = graph_run(arguments.run)
        new = old.add_nodes(graph_file(arguments.edges, arguments, old.graph.directed))
        new.write(draft.folder)
    say(f"Wrote {arguments.output} with {len(new.nodes) - len(old.nodes):,} new nodes")
