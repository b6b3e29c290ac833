"""Routes that need no GPU. Each lets scikit-learn do the work, with one slow step made quicker."""

import copy
import importlib
import sys
from functools import partial
from typing import Any

from .... import accelerator, verify
from ....base.hooks import unseen
from ....base.traits import is_data, is_list, is_table, on_host
from ....costs import Work
from ....entries.cuml import EstimatorCall
from ....record import calls
from ....request import Request
from ....route import Refused, Rewritten, Route
from .. import verifying, zeros

#: So many documents stand for all, when their length is estimated.
DOCUMENTS_SEEN = 200
#: Counting takes some 100 bytes for each token, and a word takes about six letters.
MOST_LETTERS = {"word": 400e6, "char": 60e6, "char_wb": 60e6}


class _Rewrite(Route):
    needs_gpu = False
    needs = {"sklearn.utils.validation": "validate_data"}
    rewrites_as: str

    def is_for(self, request: Request) -> bool:
        return self.measured_work(request) is not None

    def twin(self, request: EstimatorCall) -> verify.Twin:
        return verifying.twin(request)


class SparseTrees(_Rewrite):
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
        with accelerator.real_libraries(), calls.aside("rewriting"):
            validate = sys.modules["sklearn.utils.validation"].validate_data
            validate(named, zeros.first_row(request.first), skip_check_array=True)
        result = request.with_first(lambda _: matrix).as_written()
        vars(request.fitted).update(vars(named))
        return Rewritten(result, self.rewrites_as)


class Words(_Rewrite):
    """scikit-learn's own functions split the text, and NumPy makes and counts the n-grams."""

    functions = "{Count,Tfidf}Vectorizer.{fit,fit_transform,transform}"
    needs = {**_Rewrite.needs, "sklearn.feature_extraction.text": "CountVectorizer._count_vocab"}
    rewrites_as = "counting in arrays"

    def work(self, request: EstimatorCall) -> Work | None:
        model, documents = request.subject, request.first
        steps = model.analyzer, model.preprocessor, model.tokenizer, model.strip_accents
        is_array = is_data(documents) or type(documents) is sys.modules["numpy"].ndarray
        is_collection = is_list(documents) or (is_array and documents.ndim == 1)
        if any(map(callable, steps)) or model.input != "content" or not is_collection:
            return None
        step = len(documents) // DOCUMENTS_SEEN + 1
        seen = _as_list(documents.iloc[::step] if is_table(documents) else documents[::step])
        letters, (shortest, longest) = sum(map(len, seen)) * step, model.ngram_range
        # With `char_wb`, a word that is shorter than the shortest n-gram is a term of its own.
        has_whole_words = model.analyzer == "char_wb" and shortest > len(" a ")
        if letters > MOST_LETTERS[model.analyzer] or shortest < 1 or has_whole_words:
            return None
        return Work("words" if model.analyzer == "word" else "letters", letters * (longest - shortest + 1))

    @unseen
    def run(self, request: EstimatorCall) -> Rewritten:
        documents, model = _as_list(request.first), copy.copy(request.subject)
        if not set(map(type, documents)) <= {str, sys.modules["numpy"].str_}:
            raise Refused("not all of its documents are text")
        vars(model)["_count_vocab"] = partial(importlib.import_module(f"{__name__}.terms").count, model)
        args, kwargs = request.with_first(lambda _: documents).given
        result = request.callee(model, *args, **kwargs)
        del vars(model)["_count_vocab"]
        vars(request.subject).update(vars(model))
        return Rewritten(request.subject if result is model else result, self.rewrites_as)


def _as_list(documents: Any) -> list[Any]:
    with accelerator.real_libraries(), calls.aside("rewriting"):
        return list(documents) if is_list(documents) else list(on_host(documents).tolist())
