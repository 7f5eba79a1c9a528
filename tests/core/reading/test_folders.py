import polars as pl
import pytest

from core import InputError, read_log


@pytest.fixture
def folder(tmp_path):
    for name, case in (("log", "1"), ("elsewhere", "2")):
        (tmp_path / name).mkdir()
        pl.DataFrame({"case": [case], "activity": ["A"]}).write_parquet(
            tmp_path / name / "0.parquet"
        )
    return tmp_path / "log"


def test_a_linked_folder_is_read_once(folder):
    (folder / "later").symlink_to(folder.parent / "elsewhere")
    (folder / "loop").symlink_to(folder)
    assert read_log(folder).case_ids.to_list() == ["1", "2"]


def test_a_broken_link_is_not_passed_over(folder):
    (folder / "1.parquet").symlink_to(folder / "gone")
    with pytest.raises(InputError, match=r"1\.parquet was not found"):
        read_log(folder)


def test_a_table_that_keeps_its_earlier_versions_is_refused(folder):
    (folder / "_delta_log").mkdir()
    with pytest.raises(InputError, match="Delta Lake table"):
        read_log(folder)
