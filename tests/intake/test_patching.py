import io
import os
import zipfile
from types import SimpleNamespace

import pytest

import xliffeval
from xliffeval.formats.interface import Change
from xliffeval.intake.patching import holders, patch_copy
from xliffeval.intake.paths import find

XLIFF = b"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="manual" source-language="en" target-language="de" datatype="plaintext"><body>
<trans-unit id="1"><source>Open it.</source><target>Auf.</target></trans-unit>
<trans-unit id="2"><source>Shut it.</source><target>Zu.</target></trans-unit>
</body></file></xliff>"""
LOCK = {("manual", "2"): Change(locked=True)}


def packed(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, (2020, 1, 2, 3, 4, 6)), content)
    return stream.getvalue()


def saved(path, content):
    path.write_bytes(content)
    return find(path, [])[0]


def test_a_plain_file_is_copied_with_its_changes(tmp_path):
    file = saved(tmp_path / "job.xlf", XLIFF)
    patch_copy(file, {file.name: LOCK}, tmp_path / "copy.xlf")
    assert xliffeval.read(tmp_path / "copy.xlf")["locked"].to_list() == [False, True]
    assert file.path.read_bytes() == XLIFF


def test_only_the_named_member_of_nested_packages_changes(tmp_path):
    inner = packed({"de\\job.xlf": XLIFF, "skeleton.bin": b"\0\1"})
    other = XLIFF.replace(b"manual", b"leaflet")
    file = saved(tmp_path / "job.zip", packed({"docs/": b"", "a.mqxlz": inner, "b.xlf": other}))
    names = xliffeval.read(file.path)["file"]
    member = f"{file.name}/a.mqxlz/de/job.xlf"
    assert holders([file], [*names, "elsewhere.xlf"]) == {file: [member, f"{file.name}/b.xlf"]}
    patch_copy(file, {member: LOCK}, tmp_path / "copy.zip")
    assert xliffeval.read(tmp_path / "copy.zip")["locked"].to_list() == [False, True, False, False]
    with zipfile.ZipFile(tmp_path / "copy.zip") as archive:
        assert archive.namelist() == ["docs/", "a.mqxlz", "b.xlf"]
        assert archive.read("b.xlf") == other
        assert archive.getinfo("a.mqxlz").date_time == (2020, 1, 2, 3, 4, 6)
        assert zipfile.ZipFile(archive.open("a.mqxlz")).read("skeleton.bin") == b"\0\1"


def test_backslashes_in_member_names_stay_on_windows_too(tmp_path, monkeypatch):
    old = b"Versions\\0001\\document.mqxliff"
    content = packed({"a.xlf": XLIFF, "Versions|0001|document.mqxliff": b"old"})
    file = saved(tmp_path / "job.zip", content.replace(old.replace(b"\\", b"|"), old))
    monkeypatch.setattr(zipfile, "os", SimpleNamespace(**{**vars(os), "sep": "\\"}))
    patch_copy(file, {f"{file.name}/a.xlf": LOCK}, tmp_path / "copy.zip")
    # Once before the member, and once in the archive's directory.
    assert (tmp_path / "copy.zip").read_bytes().count(old) == 2


@pytest.mark.parametrize(
    ("name", "content", "member", "changes", "cause"),
    [
        ("job.csv", b"source,target\na,b\n", "", LOCK, "cannot be changed in place"),
        ("job.xlf", XLIFF, "", {("manual", "9"): Change(locked=True)}, "no segment 9"),
        ("job.zip", packed({"a.xlf": XLIFF}), "/b.xlf", LOCK, "b.xlf: it is not in"),
    ],
    ids=["table", "segment", "member"],
)
def test_a_change_that_cannot_be_made_leaves_no_copy(
    tmp_path, name, content, member, changes, cause
):
    file = saved(tmp_path / name, content)
    with pytest.raises(xliffeval.InputError, match=cause):
        patch_copy(file, {file.name + member: changes}, tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_original_is_never_replaced(tmp_path):
    file = saved(tmp_path / "job.xlf", XLIFF)
    with pytest.raises(xliffeval.UsageError, match="one of the inputs"):
        patch_copy(file, {file.name: LOCK}, file.path)


@pytest.mark.parametrize("name", ["memoq/mq7_times.mqxlz", "packages/two-targets.sdlppx"])
def test_real_packages_read_the_same_but_for_the_locks(shared, tmp_path, name):
    (file,) = find(shared / "corpus" / name, [])
    before = xliffeval.read(file.name)
    changes = {}
    for member, document, id in before.select("file", "document", "id").rows():
        changes.setdefault(member, {})[document, id] = Change(locked=True)
    patch_copy(file, changes, tmp_path / file.path.name)
    after = xliffeval.read(tmp_path / file.path.name)
    assert after["locked"].all()
    assert after.drop("file", "locked").equals(before.drop("file", "locked"))
