"""Coverage-guided fuzzing: any bytes must end in a log or an InputError.

python -m tests.fuzz_reading -max_total_time=300 [MORE_SEEDS]
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory


def main():
    import atheris

    with atheris.instrument_imports(include=["core"]):
        from core.errors import InputError
        from core.mining.overview import events_over_time, summarize
        from core.reading.importer import import_log
        from core.reading.quality import quality_findings
        from core.writing.log_file import write_log_to

    options = [
        {},
        {},
        {"rows_are_cases": True},
        {"date_format": "%d/%m/%Y", "decimal": ",", "timezone": "Asia/Tokyo"},
        {"lifecycle": "complete", "object_type": "Invoice", "merge_activities": True},
    ]

    def read(content):
        path.write_bytes(content)
        try:
            log, report = import_log(path, **options[len(content) % len(options)])
        except InputError:
            return
        assert report.rows_read == report.rows_used + report.rows_folded + report.rows_set_aside
        summarize(log).to_dict()
        events_over_time(log)
        quality_findings(log)
        write_log_to(log, BytesIO(), "log.xes")

    with TemporaryDirectory() as folder:
        path, corpus = Path(folder, "log"), Path(folder, "corpus")
        shutil.copytree(Path(__file__).parent / "core" / "reading" / "inputs", corpus)
        atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", *sys.argv[1:]], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
