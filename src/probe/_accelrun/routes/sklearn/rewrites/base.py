"""What the rewrites of scikit-learn's calls share."""

import copy
from typing import Any

from .... import verify
from ....base.hooks import unseen
from ....entries.cuml import EstimatorCall
from ....request import Request
from ....route import Rewritten, Route
from ...borrowing import methods_replaced
from .. import verifying


class Rewrite(Route):
    needs_gpu = False
    needs = {"sklearn.utils.validation": "validate_data"}
    rewrites_as: str

    def is_for(self, request: Request) -> bool:
        return self.measured_work(request) is not None

    def twin(self, request: EstimatorCall) -> verify.Twin:
        return verifying.twin(request)

    @unseen
    def with_methods(self, request: Any, **methods: Any) -> Rewritten:
        """Make the call with these in place of the model's own. If it fails, the model stays as it was."""
        model, (args, kwargs) = copy.copy(request.subject), request.given
        with methods_replaced(model, **methods):
            result = request.callee(model, *args, **kwargs)
        request.take_over(model)
        return Rewritten(request.estimator if result is model else result, self.rewrites_as)
