import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xliffeval.formats.lines import read_lines, to_text


def test_only_lf_and_crlf_end_a_line():
    data = "a\u2028b\x0cc\rd\r\n\n\x85e\n\n".encode()
    assert read_lines(io.BytesIO(data)) == ["a\u2028b\x0cc\rd", "", "\x85e", ""]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_unicode_is_never_taken_for_anything_else(text):
    assert {to_text(text.encode(code)) for code in ("utf-8", "utf-8-sig", "utf-16")} == {text}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "José"),
        ("cp1252", "Il a été créé à Noël, « déjà » – 5 €"),
        ("cp1252", "Søren på São João"),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1251", "Сохранить файл и закрыть окно"),
        ("cp932", "ファイルを保存します。"),
        ("cp1250", "Uložte soubor a zavřete okno. Změny se projeví až při příštím spuštění."),
        ("cp1254", "Dosyayı kaydedin ve pencereyi kapatın. Değişiklikler şimdi geçerli."),
        ("cp949", "파일을 저장하고 창을 닫으십시오."),
        ("cp874", "บันทึกไฟล์และปิดหน้าต่าง"),
        ("big5", "儲存檔案並關閉視窗。"),
        ("gb18030", "保存文件并关闭窗口。"),
    ],
)
def test_windows_encodings_are_read_with_a_warning(encoding, text):
    warnings = []
    assert to_text(f"id,target\n1,{text}\n".encode(encoding), warnings).endswith(f",{text}\n")
    assert warnings[0].kind == "encoding"
