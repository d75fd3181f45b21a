"""The commands that write a run folder."""

from argparse import Namespace
from pathlib import Path

import hypkeras as hk
from hypkeras.basics.progress import stage
from hypkeras.runs.folder import Draft, writing
from hypkeras.tsne.single_cell import graph_metric
from hypkeras_cli.inputs import (
    TEXT_OPTIONS,
    chosen,
    features_file,
    graph_file,
    graph_run,
    node_labels,
    row_labels,
    say,
    table_file,
)

_PERPLEXITY = 30.0  # or in a small table a third of the rows, all of which are then neighbours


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
        with stage("Drawing and saving", verbose=not arguments.quiet):
            embedding.write(draft.folder, name=draft.name)
    say(f"Wrote {arguments.output}")


def tsne(arguments: Namespace) -> None:
    with writing(arguments.output, arguments.overwrite, arguments.resume) as draft:
        from_file = arguments.labels is not None and Path(arguments.labels).exists()
        options = chosen(arguments, "id", "ignore", "include", "names", *TEXT_OPTIONS)
        # Distances, and coordinates in a ball, mean what they say.
        may_scale = arguments.metric not in ("precomputed", "affinity", "poincare", "tangent")
        scale = arguments.scale if may_scale else bool(arguments.scale)
        label = None if from_file else arguments.labels
        table = table_file(arguments.data, not arguments.quiet, label=label, scale=scale, **options)
        if from_file:
            table.labels = row_labels(arguments, table.names, table.is_kept)
        perplexity = arguments.perplexity or [min(_PERPLEXITY, max(table.data.shape[0] / 3, 1))]
        estimator = hk.TSNE(
            arguments.dim,
            perplexity=perplexity[0] if len(perplexity) == 1 else perplexity,
            metric=arguments.metric or graph_metric(table) or "euclidean",
            max_iter=arguments.steps,
            random_state=arguments.seed,
            verbose=not arguments.quiet,
            **chosen(arguments, "curvature", "geometry", "variant", "tail", "exaggeration"),
        )
        estimator.fit(table, log_dir=draft.logs, checkpoint_dir=draft.checkpoints)
        del table  # the map has its own copy
        with stage("Drawing and saving", verbose=not arguments.quiet):
            estimator.write(draft.folder, name=draft.name, keep_rows=arguments.keep_rows)
    say(f"Wrote {arguments.output} (KL divergence {estimator.kl_divergence_:.3f})")


def add(arguments: Namespace) -> None:
    with writing(arguments.output, arguments.overwrite) as draft:
        old = hk.load(arguments.run, rows=arguments.rows)
        if isinstance(old, hk.GraphEmbedding):
            added = _add_nodes(old, arguments, draft)
        elif isinstance(old, hk.TSNE):
            added = _add_rows(old, arguments, draft)
        else:
            raise ValueError("A parametric map places new rows by `transform`, in Python.")
    say(f"Wrote {arguments.output} with {added}")


def _add_nodes(old: hk.GraphEmbedding, arguments: Namespace, draft: Draft) -> str:
    if arguments.keep_rows:
        raise ValueError("--keep-rows is for maps, and this is a graph's run.")
    new = old.add_nodes(graph_file(arguments.new, arguments, old.graph.directed))
    new.write(draft.folder, name=draft.name)
    return f"{len(new.nodes) - len(old.nodes):,} new nodes"


def _add_rows(old: hk.TSNE, arguments: Namespace, draft: Draft) -> str:
    table = table_file(
        arguments.new, like=old.recipe, scale=False, **chosen(arguments, *TEXT_OPTIONS)
    )
    new = old.add_rows(table)
    new.write(draft.folder, name=draft.name, keep_rows=arguments.keep_rows)
    unusual = int((new.attributes["novelty"][len(old.embedding_) :] > 1).sum())
    return (
        f"{table.data.shape[0]:,} new rows, of which {unusual:,} are unlike any that were mapped "
        "(novelty above 1 in embedding.csv)"
    )
