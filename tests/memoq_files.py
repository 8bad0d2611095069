"""Writes memoQ files as memoQ does, for the tests, the benchmarks and the sample study."""

import re
from datetime import datetime
from html import escape
from itertools import count

PRESERVE = 'xml:space="preserve"'


def inline(text):
    """`<b>`, `</b>` and `%s` become tags."""
    ids, opened = count(1), []

    def tag(found):
        if found[0] == "%s":
            return f'<ph id="{next(ids)}">&lt;mq:rxt displaytext="%s" val="%s" /&gt;</ph>'
        if "/" in found[0]:
            return f'<ept id="{opened.pop()}">{{}}</ept>'
        opened.append(next(ids))
        return f'<bpt id="{opened[-1]}" ctype="bold">{{}}</bpt>'

    return re.sub("&lt;/?b&gt;|%s", tag, escape(text, quote=False))


def unit(
    number,
    source,
    target="",
    seconds=0,
    translator="",
    *,
    suggestion=None,
    match=None,
    engine="Sample engine",
    memory="Appliances",
    status=None,
    locked=False,
    time=datetime(2026, 9, 14, 9),
):
    """A suggestion is MT unless it has a match rate."""
    status = status or ("ManuallyConfirmed" if target else "NotStarted")
    stamp, name = f"{time:%Y-%m-%dT%H:%M:%SZ}", escape(translator)
    lines = [
        f'<trans-unit id="{number}" mq:status="{status}"'
        + (f' mq:percent="{match}"' if match else "")
        + (' translate="no" mq:locked="locked"' if locked else "")
        + f' mq:lastchanginguser="{name}" mq:lastchangedtimestamp="{stamp}"'
        + f' mq:translatorcommitusername="{name}" mq:translatorcommittimestamp="{stamp}">',
        f"<source {PRESERVE}>{inline(source)}</source>",
        f"<target {PRESERVE}>{inline(target)}</target>",
        f'<mq:commitinfos xmlns="MQXliff"><commitinfo role="1000" matchrate="{match or 0}"'
        f' username="{name}" timestamp="{stamp}" editingtime="{seconds * 1000:.0f}"/>'
        "</mq:commitinfos>",
    ]
    if suggestion is not None:
        provider = f"{memory} / importer" if match else f"MT / {engine}"
        lines.append(
            f'<mq:insertedmatch matchtype="{0 if match else 1}" source="{escape(provider)}"'
            f' matchrate="{match or 0}"><source {PRESERVE}>{inline(source)}</source>'
            f"<target {PRESERVE}>{inline(suggestion)}</target></mq:insertedmatch>"
        )
    return "\n".join([*lines, "</trans-unit>"])


def document(units, name="manual.docx", source_lang="en", target_lang="de"):
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"'
            ' xmlns:mq="MQXliff">',
            f'<file original="{escape(name)}" source-language="{source_lang}"'
            f' target-language="{target_lang}" datatype="x-memoq">',
            '<header><tool tool-id="MQ" tool-name="MemoQ"/></header>',
            "<body>",
            *units,
            "</body></file></xliff>\n",
        ]
    )


def write(path, units, *arguments, **keywords):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(document(units, *arguments, **keywords).encode())
    return path
