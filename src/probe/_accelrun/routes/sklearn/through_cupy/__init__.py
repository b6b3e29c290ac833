"""Routes for what cuML lacks. scikit-learn's own code makes the call, and CuPy does its heavy step."""

from ....entries.cuml import EstimatorCall
from .array_api import Fits, Mixtures
from .distances import Distances, Silhouettes
from .histograms import Histograms
from .logistic import SparseLogistic, is_sparse_logistic
from .networks import Networks
from .support_vectors import PairsOfClasses, Votes, has_several_classes
from .trees import BoostedTrees, OneTree

ROUTES = (
    OneTree,
    BoostedTrees,
    Histograms,
    Networks,
    Mixtures,
    Fits,
    SparseLogistic,
    Distances,
    Silhouettes,
    PairsOfClasses,
    Votes,
)


def takes_from_cuml(request: EstimatorCall) -> bool:
    return has_several_classes(request) or is_sparse_logistic(request)
