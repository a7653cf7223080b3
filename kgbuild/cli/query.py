"""kgbuild query"""

from dataclasses import replace
from typing import Annotated

import typer

from kgbuild.api import querying as api
from kgbuild.cli.formats import Format, show
from kgbuild.cli.options import GraphOption, assignments
from kgbuild.cli.terminal import say
from kgbuild.errors import UsageError
from kgbuild.results import QueryResult

_TABLE_ROWS = 50


def query(
    source: Annotated[
        str | None,
        typer.Argument(metavar="SOURCE", help="The output folder of a run, or the URL of a SPARQL endpoint."),
    ] = None,
    query: Annotated[str | None, typer.Argument(metavar="QUERY", help="A name from --list, a file, or SPARQL.")] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A value for $NAME in the query. Repeatable.")
    ] = None,
    graph: GraphOption = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the rows.", case_sensitive=False)
    ] = Format.TABLE,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help=f"Rows to print; 0 for all. Default: {_TABLE_ROWS} in a table, else all."
        ),
    ] = None,
    list_names: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    print_query: Annotated[
        bool, typer.Option("--print", help="Print the finished SPARQL instead of running it.")
    ] = False,
) -> None:
    """Ask a graph a named question or any SPARQL query."""
    values = assignments("--param", "NAME=VALUE", param or [])
    if list_names:
        show(_catalogue(), output_format)
    elif print_query and (given := query or source):
        print(api.query_text(given, values, graph=graph).rstrip())
    elif source is None or query is None:
        raise UsageError("give SOURCE and QUERY, as in `kgbuild query out top-methods`; --list shows the named queries")
    else:
        result = api.query(source, query, values, graph=graph)
        if limit is None:
            limit = _TABLE_ROWS if output_format is Format.TABLE else 0
        show(replace(result, rows=result.rows[: limit or None]), output_format)
        if not result.rows:
            say(result.hint or "No rows.")
        elif 0 < limit < len(result.rows):
            say(f"The first {limit:,} of {len(result.rows):,} rows; --limit 0 prints all.")


def _catalogue() -> QueryResult:
    from kgbuild.stores.library import shipped_queries

    rows = tuple(
        {
            "query": name,
            "parameters": " ".join(one if required else f"[{one}]" for one, required in shipped.parameters.items()),
            "answers": shipped.summary,
        }
        for name, shipped in shipped_queries().items()
    )
    return QueryResult(columns=("query", "parameters", "answers"), rows=rows)
