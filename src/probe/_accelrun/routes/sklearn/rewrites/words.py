"""The vectorisers of text."""

import importlib
import sys
from typing import Any

from ....base.hooks import unseen
from ....base.traits import is_data, is_list, is_table, on_host
from ....costs import Work
from ....entries.cuml import EstimatorCall
from ....route import Refused, Rewritten
from ...real_frames import rewriting
from .base import Rewrite

#: So many documents stand for all, when their length is estimated.
DOCUMENTS_SEEN = 200
#: Counting takes some 100 bytes for each token, and a word takes about six letters.
MOST_LETTERS = {"word": 400e6, "char": 60e6, "char_wb": 60e6}


class Words(Rewrite):
    """scikit-learn's own functions split the text, and NumPy makes and counts the n-grams."""

    functions = "{Count,Tfidf}Vectorizer.{fit,fit_transform,transform}"
    needs = {**Rewrite.needs, "sklearn.feature_extraction.text": "CountVectorizer._count_vocab"}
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
        documents = _as_list(request.first)
        if not set(map(type, documents)) <= {str, sys.modules["numpy"].str_}:
            raise Refused("not all of its documents are text")
        count = importlib.import_module(f"{__package__}.terms").count
        return self.with_methods(request.with_first(lambda _: documents), _count_vocab=count)


def _as_list(documents: Any) -> list[Any]:
    with rewriting():
        return list(documents) if is_list(documents) else list(on_host(documents).tolist())
