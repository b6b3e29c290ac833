"""Trees on data that is mostly zeros."""

import sys

from ....base.hooks import unseen
from ....costs import Work
from ....entries.cuml import EstimatorCall
from ....route import Rewritten
from ...real_frames import rewriting
from .. import zeros
from .base import Rewrite


class SparseTrees(Rewrite):
    """scikit-learn grows the same trees from a sparse matrix, and there passes over the zeros."""

    functions = "{DecisionTree,ExtraTrees,GradientBoosting,RandomForest}{Classifier,Regressor}.fit"
    rewrites_as = "a fit on a sparse matrix"

    def work(self, request: EstimatorCall) -> Work | None:
        # The user's own code would be handed the matrix.
        has_own_code = request.arg("monitor") is not None or hasattr(vars(request.subject).get("init"), "fit")
        return None if has_own_code or request.arg("check_input") is False else zeros.work(request)

    @unseen
    def run(self, request: EstimatorCall) -> Rewritten:
        matrix = zeros.as_sparse(request.first)
        # A matrix has no names for its columns, so this takes them down as the model would have.
        named = sys.modules["sklearn.base"].BaseEstimator()
        with rewriting():
            validate = sys.modules["sklearn.utils.validation"].validate_data
            validate(named, zeros.first_row(request.first), skip_check_array=True)
        result = request.with_first(lambda _: matrix).as_written()
        vars(request.fitted).update(vars(named))
        return Rewritten(result, self.rewrites_as)
