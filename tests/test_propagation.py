import numpy as np
import pytest
import scipy.sparse as sp

from hypkeras.graphs.propagation import propagate


# The larger is cut into several tasks; the smaller has empty rows.
@pytest.mark.parametrize(("count", "density", "width"), [(50, 0.03, 3), (2000, 0.02, 70)])
def test_it_is_scipys_product(count, density, width):
    random = np.random.default_rng(0)
    matrix = sp.random_array((count, count), density=density, format="csr", random_state=random)
    vectors, earlier = random.standard_normal((2, count, width), dtype=np.float32)
    np.testing.assert_allclose(propagate(matrix, vectors), matrix @ vectors, atol=1e-4)

    expected = 2 * (matrix @ vectors) + 0.5 * vectors - earlier
    found = propagate(matrix, vectors, neighbours=2, own=0.5, in_place_of=earlier)
    np.testing.assert_allclose(found, expected, atol=1e-4)
    assert found is earlier
