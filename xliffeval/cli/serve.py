"""`xliffeval serve`."""

import click


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def serve(port: int, no_browser: bool) -> None:
    """Open the local page: drop in files, read the report, download the bill.

    The page can be reached from this computer only, and your files do not leave it.
    """
    from xliffeval.web import server

    def announce(url: str) -> None:
        click.echo(url)
        click.echo("The page is at this address. Stop with its Quit button, or Ctrl+C.", err=True)

    server.serve(port, browser=not no_browser, announce=announce)
