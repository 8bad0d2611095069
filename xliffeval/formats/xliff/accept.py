"""The ACCEPT post-editing portal's XLIFF, whose header holds phases and editing times."""

from collections.abc import Mapping

from xliffeval.formats import xml
from xliffeval.formats.interface import Probe
from xliffeval.formats.xliff.offers import Offer
from xliffeval.formats.xliff.standard import Standard
from xliffeval.formats.xml import Element
from xliffeval.formats.xml.attributes import duration, moment
from xliffeval.segment import Segment

_BASELINE = "mt_baseline"


class Accept(Standard):
    definitions = ("{*}header",)

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(warnings)
        self._phases: dict[str | None, Mapping[str, str]] = {}
        self._seconds: dict[str | None, float] = {}

    @classmethod
    def claims(cls, probe: Probe) -> bool:
        return super().claims(probe) and _BASELINE in xml.opening(probe).partition("<body")[0]

    def define(self, element: Element) -> None:
        self._phases = {p.get("phase-name"): dict(p.items()) for p in element.iter("{*}phase")}
        self._seconds = {
            group.get("name"): sum(
                duration(count.text)
                for count in group
                if count.get("count-type") == "x-editing-time"
            )
            for group in element.iter("{*}count-group")
        }

    def annotate(self, segment: Segment, unit: Element, target: Element | None) -> None:
        segment.origin, segment.engine = "mt", self._phases.get(_BASELINE, {}).get("tool")
        segment.seconds = self._seconds.get(unit.get("id")) or None
        name = None if target is None else target.get("phase-name")
        if name == _BASELINE:
            segment.status, segment.suggestion = "draft", segment.target
        else:
            phase = self._phases.get(name, {})
            segment.translator = phase.get("contact-email") or None
            segment.modified = moment(phase.get("date"))

    def offer(self, alternative: Element, target: Element) -> Offer:
        """Each revision is kept as an `alt-trans`. The earliest is the MT."""
        versions = alternative.xpath("../*[local-name() = 'alt-trans']")
        first = min(
            versions, key=lambda v: self._phases.get(v.get("phase-name"), {}).get("date", "")
        )
        return Offer(self.markup.text(target), "mt", accepted=alternative is first)
