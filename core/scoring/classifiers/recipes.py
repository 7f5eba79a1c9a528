"""What can be trained, by the names that commands and pages use. Quick to import."""

from dataclasses import dataclass

from ...errors import not_found

ENSEMBLE = "ensemble"
RECENT = "recent-xgboost"  # learns with `recency_weights`
# The first fits the past best; the others hold up better when the process changes.
_ENSEMBLE_MEMBERS = ("xgboost", RECENT, "logistic-regression")
MODEL_TITLES = {
    ENSEMBLE: "Ensemble",
    "xgboost": "XGBoost",
    "random-forest": "Random forest",
    "logistic-regression": "Logistic regression",
    "svm": "Support vector machine",
    "naive-bayes": "Naive Bayes",
    "neural-network": "Neural network",
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    title: str
    about: str
    models: tuple[str, ...]  # the first is the one to use: it is fixed before any test is seen
    folds: int


DEFAULT_RECIPE = "default"
RECIPES = {
    DEFAULT_RECIPE: Recipe(
        title="Casetrail",
        about="The steps of a case, their order and timing, its performers, amount and other "
        "columns. Seven models are compared.",
        models=tuple(MODEL_TITLES),
        folds=5,
    ),
    "paper": Recipe(
        title="Silva et al. (2023)",
        about="A word2vec embedding of the steps and statistics of the waits: 54 features.",
        models=("xgboost", "random-forest"),
        folds=10,
    ),
}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise not_found("recipe", name, RECIPES)
    return RECIPES[name]


def members_of(model: str) -> tuple[str, ...]:
    return _ENSEMBLE_MEMBERS if model == ENSEMBLE else (model,)
