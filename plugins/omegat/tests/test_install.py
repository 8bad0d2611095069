from click.testing import CliRunner
from xliffeval_omegat.install import SCRIPT, Preferences, main


def run(command, config, *more):
    return CliRunner().invoke(main, [command, "--config-dir", *map(str, (config, *more))])


def preferences(config, values):
    path = config / "omegat.prefs"
    path.write_text(f'<omegat><preference version="1.0">{values}</preference></omegat>')
    return path


def test_it_goes_into_the_folder_that_omegat_uses_and_out_again(tmp_path):
    (tmp_path / "own").mkdir()
    path = preferences(tmp_path, f"<scripts_dir>{tmp_path / 'own'}</scripts_dir>")
    before = path.read_bytes()
    assert run("install", tmp_path).exit_code == 0
    assert b"XliffevalRecorder" in (tmp_path / "own" / SCRIPT).read_bytes()
    assert path.read_bytes() == before
    assert run("uninstall", tmp_path).exit_code == 0
    assert not (tmp_path / "own" / SCRIPT).exists()


def test_without_such_a_folder_omegat_is_given_one_and_keeps_its_other_settings(tmp_path):
    path = preferences(tmp_path, "<empty></empty><scripts_dir>scripts</scripts_dir><a>b</a>")
    assert run("install", tmp_path).exit_code == 0
    assert (Preferences(tmp_path).scripts / SCRIPT).is_file()
    assert "<empty></empty>" in path.read_text()
    assert "<a>b</a>" in path.read_text()


def test_before_omegats_first_start(tmp_path):
    assert run("install", tmp_path / "new", "--scripts-dir", tmp_path / "chosen").exit_code == 0
    assert Preferences(tmp_path / "new").scripts == tmp_path / "chosen"


def test_damaged_preferences_are_left_alone(tmp_path):
    path = preferences(tmp_path, "<open>")
    result = run("install", tmp_path)
    assert (result.exit_code, "omegat.prefs" in result.stderr) == (1, True)
    assert "<open>" in path.read_text()
