from sklearn.utils.estimator_checks import parametrize_with_checks

import hypkeras as hk


@parametrize_with_checks([hk.TSNE(perplexity=2, max_iter=10)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
