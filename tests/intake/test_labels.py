import pytest

import xliffeval
from xliffeval.errors import InputError
from xliffeval.intake.labels import is_excluded

DOCUMENTS = ("C:\\jobs\\a.docx", "b.docx")


@pytest.fixture
def labelled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unit = '<trans-unit id="{0}"><source>Go {0}{1}</source><target>Los</target></trans-unit>'
    files = (
        f'<file original="{name}" source-language="en"><body>'
        f"{unit.format(1, n)}{unit.format(2 + n, n)}</body></file>"
        for n, name in enumerate(DOCUMENTS)
    )
    (tmp_path / "in").mkdir()
    (tmp_path / "in/job.xlf").write_text(f'<xliff version="1.2">{"".join(files)}</xliff>')

    def read(*tables):
        for number, content in enumerate(tables):
            (tmp_path / f"{number}.csv").write_text(content, "utf-8")
        return xliffeval.read("in", labels=[f"{number}.csv" for number in range(len(tables))])

    return read


@pytest.mark.filterwarnings("ignore:.*match no segment")
@pytest.mark.parametrize(
    ("labels", "wanted"),
    [
        ("file,document,id,domain\njob.xlf,a.docx,1,x", "x---"),
        ("file,document,id,domain\njob.xlf,c:/jobs/A.docx,1,x\njob.xlf,b.docx,1,y", "x-y-"),
        ("document,domain\nb.*,x", "--xx"),
        ("file,id,domain\njob.xlf#b.docx,1,x\njob.xlf,2,y", "-yx-"),
        ("file,document,domain\njob.xlf,b.docx,x\njob.xlf,,y\n*,,z", "yyxx"),
        ("file,domain\njob.xlf#b.docx,x\n*.docx,y", "--xx"),
        ("file,domain\n/job.xlf,x", "----"),
        ("file,domain\n/in/job.xlf,x\njob.xlf,y", "xxxx"),
    ],
)
def test_a_label_reaches_just_what_its_keys_name(labelled, labels, wanted):
    rows = labelled(labels + "\n")
    assert "".join(rows["domain"].fill_null("-")) == wanted
    assert tuple(rows["document"].unique(maintain_order=True)) == DOCUMENTS


def test_an_id_that_several_documents_have_is_not_guessed_at(labelled):
    with pytest.raises(InputError, match=r"id 1 fits several.*`document`"):
        labelled("file,id,exclude\njob.xlf,1,heading\njob.xlf#b.docx,3,heading\n")


def test_two_tables_add_up(labelled):
    rows = labelled("file,id,domain\njob.xlf,2,x\n", "file,id,engine\njob.xlf,2,y\n")
    assert rows.select("domain", "engine").row(1) == ("x", "y")


@pytest.mark.parametrize(
    "no", ["FALSCH", "FAUX", "ONWAAR", "ЛОЖЬ", "YANLIŞ", "FAŁSZ", "ΨΕΥΔΕΣ", "nein"]
)
def test_false_in_excels_other_languages_excludes_nothing(labelled, no):
    rows = labelled(f"file;id;exclude\njob.xlf;2;{no}\njob.xlf;3;WAHR\n")
    assert rows.select(is_excluded()).to_series().to_list() == [False, False, False, True]


@pytest.mark.filterwarnings("ignore:.*match no segment")
def test_a_document_that_the_file_lacks_is_a_name_for_its_rows(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"id,source,document\n1,Go,{name}\n2,Stop,{name}\n")
    labels = tmp_path / "labels.tsv"
    labels.write_text("file\tid\tdocument\na.csv\t1\tnews\na.csv\t2\tlaw\n*\t\tnowhere\n")
    rows = xliffeval.read([tmp_path / "a.csv", tmp_path / "b.csv"], labels=labels)
    assert rows["document"].to_list() == ["news", "law", "b", "b"]


def test_names_that_look_the_same_are_one(tmp_path):
    (job := tmp_path / "a.csv").write_text("id,source\n1,Go\n2,Stop\n3,Wait\n")
    names = ["Zo\u00eb Lee", "Zoe\u0308 Lee", "Zo\u00eb\u00a0Lee"]
    lines = "".join(f"*,{id},{name}\n" for id, name in enumerate(names, 1))
    (labels := tmp_path / "labels.csv").write_text(f"file,id,translator\n{lines}", "utf-8")
    assert xliffeval.read(job, labels=labels)["translator"].to_list() == [names[0]] * 3
