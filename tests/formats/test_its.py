"""ITS quality issues in XLIFF."""

import io

import pytest

from xliffeval.errors import InputError, WrongKindError
from xliffeval.formats.its import read_issues

ITS = 'xmlns:its="http://www.w3.org/2005/11/its"'


def issues(text):
    return [
        (segment.id, *map(segment.extra.get, ("rater", "category", "its_severity")))
        for segment in read_issues(io.BytesIO(text.encode()), [])
    ]


def version_1(body, after="", namespace=ITS):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespace}>'
        f'<file original="d" source-language="en"><body>{body}</body></file>{after}</xliff>'
    )


def test_lists_at_the_end_of_the_file_and_marks_in_segmented_text():
    body = """<trans-unit id="u" its:provenanceRecordsRef="#p"><source>a b</source>
      <seg-source><mrk mtype="seg" mid="1">a</mrk> <mrk mtype="seg" mid="2">b</mrk></seg-source>
      <target><mrk mtype="seg" mid="1">c</mrk> <mrk mtype="seg" mid="2">
        <mrk mtype="x-its" its:locQualityIssuesRef="#q">d</mrk>
        <mrk mtype="x-its" its:locQualityIssuesRef="#q">e</mrk></mrk></target>
      <alt-trans><target its:locQualityIssueType="style">f</target></alt-trans></trans-unit>
      <trans-unit id="untranslated"><source>g</source></trans-unit>"""
    after = """<its:locQualityIssues xml:id="q">
        <its:locQualityIssue locQualityIssueType="omission" locQualityIssueSeverity="70"/>
        <its:locQualityIssue locQualityIssueComment="odd"/></its:locQualityIssues>
      <its:provenanceRecords xml:id="p"><its:provenanceRecord person="t"/>
        <its:provenanceRecord revPerson="r"/></its:provenanceRecords>"""
    assert issues(version_1(body, after)) == [
        ("u:1", "r", None, None),
        ("u:2", "r", "omission", 70),
        ("u:2", "r", "uncategorized", None),
    ]


def test_version_2_scopes_a_list_to_its_unit():
    units = "".join(
        f"""<unit id="{kind}"><its:locQualityIssues xml:id="q{n}">
          <its:locQualityIssue locQualityIssueType="{kind}"/></its:locQualityIssues>
          <segment><source>a</source><target>b</target></segment>
          <segment><source>c</source><target><sm id="m" its:locQualityIssuesRef="#its=q{n}"/>d
          <em startRef="m"/></target></segment></unit>"""
        for n, kind in ((1, "style"), (1, "grammar"))
    )
    text = (
        f'<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" {ITS}>'
        f'<file id="f">{units}</file></xliff>'
    )
    assert [(id, kind) for id, _, kind, _ in issues(text)] == [
        ("style:1", None),
        ("style:2", "style"),
        ("grammar:1", None),
        ("grammar:2", "grammar"),
    ]


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('its:locQualityIssuesRef="other.xml#q"', "not in this file"),
        ('its:locQualityIssueType="style" its:locQualityIssueSeverity="high"', "not a number"),
        ('its:locQualityIssueType="style" its:locQualityIssueSeverity="101"', "0 to 100"),
    ],
)
def test_faults_are_refused_with_their_line(attributes, message):
    unit = f'<trans-unit id="1"><source>a</source><target {attributes}>b</target></trans-unit>'
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        issues(version_1(unit))


def test_a_file_without_its_is_of_another_kind():
    unit = '<trans-unit id="1"><source>a</source><target>b</target></trans-unit>'
    with pytest.raises(WrongKindError, match="no ITS quality issues"):
        issues(version_1(unit, namespace=""))
