"""`casetrail [LOG]`: the dashboard, on this computer only."""

import logging
import socket
from typing import Annotated

import typer

from ..conditions.filtering import in_scope
from ..errors import InputError
from ..server.launch import ADDRESS, serve
from ..workspace.filter_sets import store_filters
from ..workspace.store import Workspace
from .options import Request, announce, takes_request, terminal_progress

_USUAL_PORTS = range(8501, 8601)


@takes_request
def command(
    request: Request,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The default is the first free from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Map and rank on this Dask cluster, and open the result."
        ),
    ] = None,
) -> None:
    workspace = Workspace.default()
    address = {}
    if scheduler:
        address["log"] = _run_on_cluster(scheduler, request, workspace)
    elif request.paths:
        with terminal_progress() as progress:
            stored = workspace.add(
                request.sources, request.settings, cases=request.cases, progress=progress
            )
        if request.extract:
            request.extract.path.unlink()  # the workspace has its copy, and the server runs long
            request.extract.path.parent.rmdir()
            # Looking into the secrets loaded Streamlit's settings. It would ask for a restart
            # when it gets the server's, though it does apply them.
            logging.getLogger("streamlit.config").addFilter(lambda r: "restart" not in str(r.msg))
        announce(stored.log, stored.report)
        in_scope(stored.log, request.filters)
        address["log"] = stored.id
        if scope := store_filters(workspace, stored.id, request.filters):
            address["scope"] = scope
        del stored  # the server opens its own copy
    free = next(filter(_is_free, [port] if port else _USUAL_PORTS), None)
    if free is None:
        raise InputError(f"Port {port or _USUAL_PORTS[0]} is in use. Choose another with --port.")
    serve(free, address=address, open_browser=browser)


def _run_on_cluster(scheduler: str, request: Request, workspace: Workspace) -> str:
    from ..partitioned.digest import digest
    from ..workspace.merged_runs import store_run
    from .cluster import read_on_cluster

    with read_on_cluster(scheduler, request) as read:
        name = request.paths[0].resolve().name
        return store_run(workspace, digest(read.log, name, read.report.notices))


def _is_free(port: int) -> bool:
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError:
        return False
    return True
