import pytest
from lxml import etree


@pytest.fixture(scope="session")
def schemas(shared):
    """XLIFF 1.2 with memoQ's attributes, and XLIFF 2 with its matches."""
    folder = shared / "schemas"
    local = {
        "/xml.xsd": folder / "xliff21/informativeCopiesOf3rdPartySchemas/w3c/xml.xsd",
        "transitional.xsd": folder / "xliff-core-1.2-transitional.xsd",
    }

    class Offline(etree.Resolver):
        def resolve(self, url, id, context):
            path = next((path for end, path in local.items() if url.endswith(end)), None)
            return path and self.resolve_filename(str(path), context)

    parser = etree.XMLParser()
    parser.resolvers.add(Offline())
    names = ("xliff-core-1.2-transitional.xsd", "MQXliffSchema-4-0-21.xsd", "xliff21/matches.xsd")
    return [etree.XMLSchema(etree.parse(folder / name, parser)) for name in names]
