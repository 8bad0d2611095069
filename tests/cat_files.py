"""Small XLIFF jobs and TMX memories for the tests of `match` and `prepare`."""

from html import escape


def _inline(text, number):
    text = escape(text)
    for name in "bi":
        for element, code in (("bpt", f"&lt;{name}&gt;"), ("ept", f"&lt;/{name}&gt;")):
            text = text.replace(code, f'<{element} {number}="{ord(name)}">{code}</{element}>')
    return text


def write_job(path, *documents, languages=("en", "de")):
    """Each document is a list of sources, and numbers them from 1."""
    files = "".join(
        f'<file original="/Site/part-{part}.html" source-language="{languages[0]}" '
        f'target-language="{languages[1]}" datatype="html"><body>'
        + "".join(
            f'<trans-unit id="{number}"><source>{_inline(source, "id")}</source></trans-unit>\n'
            for number, source in enumerate(sources, 1)
        )
        + "</body></file>"
        for part, sources in enumerate(documents, 1)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    namespace = "urn:oasis:names:tc:xliff:document:1.2"
    path.write_text(f'<xliff version="1.2" xmlns="{namespace}">{files}</xliff>', "utf-8")
    return path


def write_tm(path, *entries, srclang="*all*"):
    """An entry is (English, German), or a dictionary of texts by language, and maybe a `date`."""
    units = []
    for entry in entries:
        texts = dict(entry if isinstance(entry, dict) else zip(("en", "de"), entry, strict=True))
        date = f' changedate="{texts.pop("date")}T000000Z"' if "date" in texts else ""
        variants = "".join(
            f'<tuv xml:lang="{code}"><seg>{_inline(text, "i")}</seg></tuv>'
            for code, text in texts.items()
        )
        units.append(f"<tu{date}>{variants}</tu>\n")
    header = f'<header srclang="{srclang}"/>'
    path.write_text(f'<tmx version="1.4">{header}<body>{"".join(units)}</body></tmx>', "utf-8")
    return path
