"""`casetrail [LOG]`: the dashboard."""

from typing import Annotated

import typer

from ..conditions.filtering import in_scope
from ..server.launch import ADDRESS, check_host, free_port, serve
from ..workspace.filter_sets import store_filters
from ..workspace.store import Workspace
from .options import Request, announce, takes_request, terminal_progress


@takes_request
def command(
    request: Request,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback it needs sign-in."),
    ] = ADDRESS,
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
    team = check_host(host)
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
        announce(stored.log, stored.report)
        in_scope(stored.log, request.filters)
        address["log"] = stored.id
        if scope := store_filters(workspace, stored.id, request.filters):
            address["scope"] = scope
        del stored  # the server opens its own copy
    serve(host, free_port(host, port), team=team, address=address, open_browser=browser)


def _run_on_cluster(scheduler: str, request: Request, workspace: Workspace) -> str:
    from ..partitioned.digest import digest
    from ..workspace.merged_runs import store_run
    from .cluster import read_on_cluster

    with read_on_cluster(scheduler, request) as read:
        name = request.paths[0].resolve().name
        return store_run(workspace, digest(read.log, name, read.report.notices))
