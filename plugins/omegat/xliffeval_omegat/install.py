"""`xliffeval-omegat`: puts the script where OmegaT runs it at every start."""

import os
import sys
from importlib.resources import files
from pathlib import Path

import click
from lxml import etree

from xliffeval.errors import XliffevalError, errors_about
from xliffeval.files import replacing
from xliffeval.formats import xml

SCRIPT = Path("application_startup", "xliffeval.groovy")
PREFERENCES = "omegat.prefs"


def default_config() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "OmegaT")
    return Path.home() / ("Library/Preferences/OmegaT" if sys.platform == "darwin" else ".omegat")


class Preferences:
    """OmegaT's settings file, of which we need one value."""

    def __init__(self, config: Path) -> None:
        self.path = config / PREFERENCES
        self.root = etree.Element("omegat")
        if self.path.exists():
            with errors_about(self.path), self.path.open("rb") as stream:
                self.root = xml.parse(stream, [])

    @property
    def scripts(self) -> Path | None:
        """The folder that OmegaT is set to, if there is such a folder."""
        folder = Path(self.root.findtext("preference/scripts_dir") or "")
        return folder if folder.is_absolute() and folder.is_dir() else None

    def point_to(self, folder: Path) -> None:
        values = self.root.find("preference")
        if values is None:
            values = etree.SubElement(self.root, "preference", version="1.0")
        value = values.find("scripts_dir")
        (etree.SubElement(values, "scripts_dir") if value is None else value).text = str(folder)
        # OmegaT 3 misreads <name/>, and needs <name></name>.
        for value in values.iterchildren("*"):
            value.text = value.text or ""
        with replacing(self.path) as stream:
            self.root.getroottree().write(stream, encoding="UTF-8", xml_declaration=True)


config_option = click.option(
    "--config-dir",
    default=default_config,
    type=click.Path(file_okay=False, path_type=Path),
    help="OmegaT's configuration folder, if it is not the usual one.",
)


@click.group()
def main() -> None:
    """Record editing times and suggestions in OmegaT, for xliffeval."""


@main.command()
@config_option
@click.option(
    "--scripts-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Install here, and set OmegaT to use this folder. Default: the one that it uses.",
)
def install(config_dir: Path, scripts_dir: Path | None) -> None:
    """Install the script. Close OmegaT first."""
    try:
        preferences = Preferences(config_dir)
        folder = (scripts_dir or preferences.scripts or config_dir / "scripts").absolute()
        with replacing(folder / SCRIPT) as stream:
            stream.write((files("xliffeval_omegat") / SCRIPT.name).read_bytes())
        if folder != preferences.scripts:
            preferences.point_to(folder)
            click.echo(f"Set OmegaT's scripts folder to {folder}.")
    except XliffevalError as error:
        raise click.ClickException(
            f"{error} If the scripts folder is protected, choose another with --scripts-dir."
        ) from error
    click.echo(f"Installed {folder / SCRIPT}. From its next start, OmegaT logs every project.")


@main.command()
@config_option
def uninstall(config_dir: Path) -> None:
    """Remove the script. The projects' logs stay."""
    try:
        script = (Preferences(config_dir).scripts or config_dir / "scripts") / SCRIPT
        with errors_about(script):
            script.unlink()
    except XliffevalError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Removed {script}.")
