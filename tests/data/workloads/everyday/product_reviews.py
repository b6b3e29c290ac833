"""Tell happy from unhappy product reviews with TF-IDF and logistic regression."""

import os
import tempfile

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split

reviews = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "reviews.tsv"), sep="\t")
reviews["text"] = (reviews["title"].fillna("") + " " + reviews["body"]).apply(lambda t: t.lower().strip())
reviews["happy"] = reviews["stars"].apply(lambda s: 1 if s >= 4 else 0)
train, test = train_test_split(reviews, test_size=0.2, random_state=5)

vectoriser = TfidfVectorizer(ngram_range=(1, 2), min_df=5, max_features=100_000, sublinear_tf=True)
train_terms = vectoriser.fit_transform(train["text"])
test_terms = vectoriser.transform(test["text"])

model = LogisticRegression(C=2.0, max_iter=200).fit(train_terms, train["happy"])
guess = model.predict(test_terms)
weights = pd.Series(model.coef_[0], index=vectoriser.get_feature_names_out()).sort_values()
print(weights.head(5), weights.tail(5), sep="\n")

test[guess != test["happy"]].to_csv(os.path.join(tempfile.mkdtemp(), "mistakes.csv"), index=False)
print("RESULT terms", train_terms.shape[1])
print(f"RESULT accuracy {accuracy_score(test['happy'], guess):.2f} f1 {f1_score(test['happy'], guess):.2f}")
