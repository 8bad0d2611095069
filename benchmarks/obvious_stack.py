"""The main job as one would first write it: translate-toolkit, sacrebleu and plain Python Dice.

    python benchmarks/obvious_stack.py FILE.mqxliff

Prints the mean sentence scores, which `benchmarks.analyze` checks ours against.
"""

import json
import re
import struct
import sys
from statistics import fmean

from sacrebleu.metrics import BLEU, CHRF, TER
from translate.storage.xliff import xlifffile

XLIFF = "{urn:oasis:names:tc:xliff:document:1.2}"
TAGS = {XLIFF + "bpt": "\ue000", XLIFF + "ept": "\ue001", XLIFF + "ph": "\ue002"}
OWN_TOKEN = re.compile("[\ue000-\ue002\u3041-\u30ff\u3400-\u9fff]")


def text(element, gap: str) -> str:
    """With `gap` around each tag and each Chinese character, as word metrics need."""
    tags = "".join(f"{TAGS[tag.tag]}{tag.tail or ''}" for tag in element)
    return OWN_TOKEN.sub(rf"{gap}\g<0>{gap}", (element.text or "") + tags)


def single(number: float) -> float:
    return struct.unpack("f", struct.pack("f", number))[0]


def dice(one: str, other: str) -> int:
    if one == other:
        return 100
    a, b = ({t[i : i + 3].casefold() for i in range(max(len(t) - 1, 1))} for t in (one, other))
    return min(int(single(single(2 * len(a & b) / (len(a) + len(b))) * 100) + 0.5), 99)


def main(path: str) -> None:
    ter, bleu, chrf = TER(), BLEU(effective_order=True), CHRF()
    scores = []
    for unit in xlifffile.parsefile(path).units:
        suggestion = unit.xmlelement.find(f"{{MQXliff}}insertedmatch/{XLIFF}target")
        if suggestion is not None:
            target = unit.xmlelement.find(XLIFF + "target")
            scores.append(
                {
                    "fms": dice(text(suggestion, ""), text(target, "")),
                    "chrf": chrf.sentence_score(text(suggestion, ""), [text(target, "")]).score,
                    "ter": ter.sentence_score(text(suggestion, " "), [text(target, " ")]).score,
                    "bleu": bleu.sentence_score(text(suggestion, " "), [text(target, " ")]).score,
                }
            )
    print(json.dumps({name: fmean(row[name] for row in scores) for name in scores[0]}))


if __name__ == "__main__":
    main(sys.argv[1])
