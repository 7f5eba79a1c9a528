"""The list of cases to examine, and the same list read back with its errors filled in."""

from os import PathLike

import polars as pl

from ...errors import InputError
from ...formatting import quoted
from .evaluation import Errors
from .sample import Sample


def results_table(sample: Sample, errors: Errors) -> pl.DataFrame:
    """The cases to examine, with `error` empty where there is no result yet."""
    found = [errors.get(case_id) for case_id in sample.selected["case_id"]]
    return sample.selected.with_columns(error=pl.Series(found, dtype=pl.Float64))


def read_errors(path: str | PathLike[str], sample: Sample) -> dict[str, float]:
    """From a CSV file with `case_id` and `error`. A blank error is no result yet."""
    try:
        table = pl.read_csv(path, columns=["case_id", "error"], infer_schema=False, glob=False)  # type: ignore[arg-type]
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"{path} cannot be read as a comma-separated file with the columns case_id and error. "
            "Fill in the file that -o wrote."
        ) from error
    selected, errors = set(sample.selected["case_id"]), {}
    for written, text in table["case_id", "error"].fill_null("").rows():
        if not text.strip():
            continue
        # We write an apostrophe before an id that looks like a formula.
        case_id = written if written in selected else written.removeprefix("'")
        if case_id in errors:
            raise InputError(f"Case {quoted(case_id)} has two results in {path}. Keep one.")
        try:
            errors[case_id] = float(text)
        except ValueError:
            raise InputError(
                f"The error of case {quoted(case_id)} is {quoted(text)}. Write it like 1234.50."
            ) from None
    return errors
