import os
from unittest import mock

import hypkeras as hk

# scikit-learn 1.6 cannot import its checks without this, once anndata has brought array-api-compat.
with mock.patch.dict(os.environ, SCIPY_ARRAY_API="1"):
    from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([hk.TSNE(perplexity=2, max_iter=10)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
