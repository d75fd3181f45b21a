def edges(graph):
    """Weights by the names of the ends, with the smaller first unless there is a direction."""
    arcs = graph.adjacency.todok().items()
    named = {(graph.nodes[tail], graph.nodes[head]): weight for (tail, head), weight in arcs}
    return {ends: w for ends, w in named.items() if graph.directed or ends[0] < ends[1]}


def arcs(graph):
    """As they were listed."""
    return set(edges(graph.as_listed()))
