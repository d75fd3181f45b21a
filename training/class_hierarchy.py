"""Train an ordinary Keras classifier whose classes are the leaves of a hierarchy.

The digits are grouped by shape. A head on that hierarchy's points is set beside a flat softmax, by
accuracy and by how many mistakes at least stay within the right group.
"""

from argparse import ArgumentParser

import keras
import numpy as np
from sklearn.datasets import load_digits

import hypkeras as hk

SHAPES = {"round": [0, 6], "two loops": [3, 8], "hooked": [5, 9], "straight": [1, 4, 7, 2]}
# A hierarchy's leaves lie too far out for gradients to bring an encoder's points to them.
LEAF_RADIUS = 2.0

parser = ArgumentParser(description=__doc__)
parser.add_argument("--dim", type=int, default=4)
parser.add_argument("--epochs", type=int, default=30)
arguments = parser.parse_args()

shape_of = {digit: shape for shape, digits in SHAPES.items() for digit in digits}
edges = [*shape_of.items(), *((shape, "digit") for shape in SHAPES)]
hierarchy = hk.embed_graph(edges, arguments.dim, closure=True, verbose=0)
directions = hierarchy.direction[hierarchy.model.index.rows(range(10))]
prototypes = hk.geometry.from_tangent(LEAF_RADIUS * directions)

pixels, digits = load_digits(return_X_y=True)
(train, test), (train_digits, test_digits) = (
    np.split(one, [1200]) for one in (pixels / 16, digits)
)
heads = {
    "PolarPrototypes": [hk.layers.ToPolar(), hk.layers.PolarPrototypes(prototypes, trainable=True)],
    "Dense": [keras.layers.Dense(10)],
}
for name, head in heads.items():
    keras.utils.set_random_seed(0)
    encoder = [keras.layers.Dense(64, "relu"), keras.layers.Dense(arguments.dim)]
    model = keras.Sequential([keras.Input((64,)), *encoder, *head])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.01), loss)
    model.fit(train, train_digits, epochs=arguments.epochs, batch_size=64, verbose=0)
    guesses = model.predict(test, verbose=0).argmax(axis=1)
    wrong = guesses != test_digits
    shared = hierarchy.common_ancestor(guesses[wrong], test_digits[wrong])
    within = sum(ancestor != "digit" for ancestor in shared)
    print(
        f"{name}: accuracy {1 - wrong.mean():.3f}; {within} of {wrong.sum()} mistakes in the group"
    )
