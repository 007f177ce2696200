"""Runs Weka, rpart and scikit-learn on the tables in data/ and writes their answers beside this file.

Run it by hand when a table changes. It never calls Tree Explorer.

    apt-get install --no-install-recommends weka r-cran-rpart default-jdk-headless
    python -m tests.answers.record
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.reference import ANSWERS, ROOT, digest, read_table

WEKA = "/usr/share/java/weka.jar"
OPTIONS = {
    "j48": "-C 0.25 -M 2",
    "j48_unpruned": "-U -M 2",
    "rpart": {"minsplit": 20, "minbucket": 7, "cp": 0},
    "rpart_small": {"minsplit": 2, "minbucket": 1, "cp": 0},
    "sklearn": {"max_depth": 3, "min_samples_leaf": 5, "random_state": 0},
}
SMALL_TABLE_ROWS = 30

# Id3 takes only categories, and rpart has its own rule for missing values, so some tables come in parts too.
SETS = {
    "churn": {"table": "churn"},
    "churn-categories": {"table": "churn", "categories_only": True},
    "diabetes": {"table": "diabetes", "task": "regression"},
    "fish": {"table": "fish"},
    "iris": {"table": "iris"},
    "noisy": {"table": "noisy"},
    "penguins": {"table": "penguins"},
    "penguins-complete": {"table": "penguins", "complete_rows_only": True},
    "titanic": {"table": "titanic", "ignore": ["name"]},
    "titanic-complete": {"table": "titanic", "ignore": ["name"], "complete_rows_only": True},
    # No table as it stands needs subtree raising to agree with J48. This one does, and has missing values.
    "titanic-without-sex": {"table": "titanic", "ignore": ["name", "sex"]},
    "weather": {"table": "weather"},
    "wine": {"table": "wine"},
}


def describe(table, task="classification", ignore=(), categories_only=False, complete_rows_only=False):
    """Which rows and columns the tools get, in the form that `read_table` takes."""
    file = f"data/{table}.csv"
    frame = pd.read_csv(ROOT / file)
    numeric = frame.select_dtypes("number").columns
    kinds = {name: "numeric" if name in numeric else "nominal" for name in frame}
    kinds |= dict.fromkeys(numeric if categories_only else ignore, "ignored")
    return {
        "file": file,
        "sha256": digest(ROOT / file),
        "task": task,
        "target": frame.columns[-1],
        "columns": [{"name": name, "kind": kind} for name, kind in kinds.items()],
        "complete_rows_only": complete_rows_only,
    }


def run(command, text, *arguments):
    """What a tool prints when given a file with this text."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        path.write_text(text, encoding="utf-8")
        command = [*command, path, *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def packed(**per_row):
    """Rows share a few outcomes, so each is written once. `tests.reference` unpacks them."""
    rows = pd.DataFrame(per_row)
    return {
        "outcomes": rows.drop_duplicates().to_dict("list"),
        "outcome_of_row": rows.groupby(list(rows), sort=False).ngroup().tolist(),
    }


def arff(frame):
    """Categories are declared in sorted order, which is how ties are broken."""
    lines = ["@relation table"]
    for name, cells in frame.items():
        kind = "numeric" if cells.dtype == float else "{" + ",".join(sorted(cells.dropna().unique())) + "}"
        lines.append(f"@attribute '{name}' {kind}")
    return "\n".join([*lines, "@data", frame.to_csv(index=False, header=False, na_rep="?")])


def weighted_gini(column, target):
    """Weka has no Gini index, so this one score comes from the formula."""
    shares = pd.crosstab(column, target, normalize="index")
    return (1 - (shares**2).sum(axis=1)) @ column.value_counts(normalize=True)


def weka_answers(frame):
    command = ["java", "-cp", WEKA, ANSWERS / "WekaAnswers.java"]
    answers = json.loads(run(command, arff(frame), OPTIONS["j48"], OPTIONS["j48_unpruned"]))
    target = frame.iloc[:, -1]
    classes = sorted(target.unique())
    for key in ("id3", "j48", "j48_unpruned"):
        if tree := answers[key]:
            probabilities = np.array(tree.pop("probabilities"))
            predictions = np.take(classes, probabilities.argmax(axis=1))
            tree |= packed(predictions=predictions, confidence=probabilities.max(axis=1).round(9))
    for name, scores in answers["root"].items():
        scores["weighted_gini"] = weighted_gini(frame[name], target)
    answers["root"] = {"class_counts": answers.pop("class_counts"), "features": answers["root"]}
    return answers.pop("version"), answers | {"classes": classes}


def rpart_answers(frame):
    r_classes = ",".join("numeric" if dtype == "float64" else "factor" for dtype in frame.dtypes)
    command = ["Rscript", ANSWERS / "rpart.R"]
    answers = {}
    for key in ["rpart", "rpart_small"] if len(frame) <= SMALL_TABLE_ROWS else ["rpart"]:
        printed = run(command, frame.to_csv(index=False), r_classes, *OPTIONS[key].values())
        version, leaves, *predictions = printed.splitlines()
        predictions = pd.Series(predictions).astype(frame.dtypes.iloc[-1])
        answers[key] = {"leaves": int(leaves), **packed(predictions=predictions)}
    return version, answers


def sklearn_answers(frame):
    features, target = frame.iloc[:, :-1], frame.iloc[:, -1]
    learner = DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier
    tree = learner(**OPTIONS["sklearn"]).fit(features, target)
    path = tree.cost_complexity_pruning_path(features, target)
    answers = {"ccp_alphas": path.ccp_alphas.tolist(), "ccp_impurities": path.impurities.tolist()}
    return sklearn.__version__, {"sklearn": answers | packed(predictions=tree.predict(features))}


def record(name, description):
    frame = read_table(ROOT / description["file"], description)
    complete = frame.notna().all(axis=None)
    tools = [
        ("weka", weka_answers, description["task"] == "classification"),
        ("rpart", rpart_answers, complete),
        ("scikit-learn", sklearn_answers, complete and (frame.dtypes.iloc[:-1] == "float64").all()),
    ]
    versions, answers = {}, {}
    for tool, ask, applies in tools:
        if applies:
            versions[tool], results = ask(frame)
            answers |= results
    options = {key: value for key, value in OPTIONS.items() if key in answers}
    entries = description | {"tools": versions, "options": options} | dict(sorted(answers.items()))
    # A line a result, so that a diff shows which one changed.
    lines = [
        f'"{key}":{json.dumps(value, separators=(",", ":"), sort_keys=True)}'
        for key, value in entries.items()
    ]
    (ANSWERS / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    for name, choices in SETS.items():
        record(name, describe(**choices))
