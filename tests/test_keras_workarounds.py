"""Each private name of Keras's or TensorFlow's that a workaround touches must still be there."""

import ast
from pathlib import Path

import keras
import pytest
import tensorflow as tf

import hypkeras as hk
from hypkeras.basics import keras_workarounds

OWNERS = {
    "_maybe_symbolic_build": keras.Model,
    "_get_variable_index": keras.optimizers.Optimizer,
    "_flatten_layers": keras.Layer,
    "_distribution_strategy_stack": tf.Graph,
    "_variable_creator_stack": tf.Graph,
    "__internal__": tf,
}


def foreign_private_names(path):
    """The private attributes of Keras's or TensorFlow's objects that a file uses."""
    attributes = (node for node in ast.walk(ast.parse(path.read_text())) if hasattr(node, "attr"))
    private = {node.attr for node in attributes if node.attr.startswith("_")}
    theirs = keras.Model(), keras.optimizers.SGD(), tf.Graph(), tf
    not_theirs = {*dir(hk.TSNE), "__name__", "__version__", "__call__"}
    return {name for name in private - not_theirs if any(hasattr(one, name) for one in theirs)}


@pytest.mark.parametrize("name", OWNERS)
def test_a_private_name_still_exists(name):
    assert hasattr(OWNERS[name], name)


def test_those_are_all_the_private_names_and_only_one_file_uses_them():
    workarounds = Path(keras_workarounds.__file__)
    assert foreign_private_names(workarounds) == set(OWNERS)
    for path in set(Path(hk.__file__).parent.rglob("*.py")) - {workarounds}:
        assert not foreign_private_names(path), path


@pytest.mark.parametrize("jit_compile", [False, True])
def test_a_trace_knows_whether_it_is_for_xla(jit_compile):
    traced = tf.function(lambda: keras_workarounds.is_tracing_for_xla(), jit_compile=jit_compile)
    assert bool(traced()) == jit_compile
