"""Speed and quality beside the peers. docs/benchmarks.md gives the method and the figures."""
