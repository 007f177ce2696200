"""The sample tables. Their credits are in data/README.md."""

from dataclasses import dataclass
from pathlib import Path

from explorer.base.folders import APP_FOLDER


@dataclass(frozen=True)
class Sample:
    title: str
    file: str
    target: str
    story: str

    @property
    def path(self) -> Path:
        return APP_FOLDER / "data" / self.file


SAMPLES = {
    sample.title: sample
    for sample in [
        Sample("Titanic", "titanic.csv", "outcome", "Who survived among 1,309 passengers?"),
        Sample("Churn", "churn.csv", "churn", "Which of 5,000 phone customers leave?"),
        Sample(
            "Penguins", "penguins.csv", "species", "Tell three species apart by bill, flipper and island."
        ),
        Sample("Iris", "iris.csv", "species", "Three irises, told apart by petal and sepal."),
        Sample("Wine", "wine.csv", "cultivar", "Which of three vines is this wine from, by its chemistry?"),
        Sample(
            "Diabetes", "diabetes.csv", "progression", "Predict a number: the disease's progress in a year."
        ),
        Sample("Weather", "weather.csv", "play", "The textbook's 14 days: is it weather to play in?"),
        Sample("Is it a fish?", "fish.csv", "fish", "Five animals and two questions: the smallest tree."),
        Sample(
            "Noisy rectangle",
            "noisy.csv",
            "side",
            "A simple shape with 15% wrong labels: watch a tree overfit.",
        ),
        Sample(
            "Exclusive or",
            "xor.csv",
            "light",
            "Two dials that only matter together: compare CART with Lookahead.",
        ),
    ]
}
