"""`casetrail serve`."""

import gc
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import uvicorn
from typer import Argument, Option

from ..errors import InputError
from ..server.live_route import DEFAULT_RATE, TOKEN_SETTING, check_token, scoring_app
from .output import notice

_ADDRESS = "127.0.0.1"
_MOST_CONNECTIONS = 200


def command(
    model: Annotated[Path, Argument(help="A model from `score --save-model` or `train -o`.")],
    rules: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of rules.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8700,
    rate: Annotated[float, Option(min=0.01, help="The most requests a second.")] = DEFAULT_RATE,
    timezone: Annotated[str | None, Option(metavar="ZONE", help="As for reading a log.")] = None,
    date_format: Annotated[str | None, Option(metavar="FORMAT", help="The same.")] = None,
    decimal: Annotated[str | None, Option(metavar=".|,", help="The same.")] = None,
    lifecycle: Annotated[str, Option(metavar="fold|all|complete", help="The same.")] = "fold",
) -> None:
    check_token(token := os.environ.get(TOKEN_SETTING, ""))
    # Read as Polars loads. For one case, handing work between threads is a fifth of the time.
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from ..audit.rules.rule import load_rules
    from ..live.scoring import LiveScorer
    from ..reading.settings import ReadSettings
    from ..scoring.saving.model_file import load_model

    forms = {"timezone": timezone, "date_format": date_format, "decimal": decimal}
    options = ReadSettings.from_dict(forms | {"lifecycle": lifecycle})
    scorer = LiveScorer(load_model(model), load_rules(rules) if rules else (), options)
    gc.freeze()  # a collection that walks the model would hold up a request
    try:
        listening = socket.create_server((_ADDRESS, port))
    except OSError as error:
        raise InputError(f"Port {port} is in use. Choose another with --port.") from error
    # Or on a connection that is kept open, each answer would wait 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{_ADDRESS}:{listening.getsockname()[1]}/score"
    notice(f"Scoring at {address}  (Ctrl+C stops it). Model: {scorer.saved.card}.")
    settings = uvicorn.Config(
        scoring_app(scorer.score, token, rate),
        log_level="warning",
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listening])
