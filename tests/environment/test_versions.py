import pytest

from mmlint.catalog.guards import read_guards
from mmlint.catalog.versions import Bound, narrowest, version_key

START = "import mmcv\nlow, high = 1, 2\nLOW = '1.3.0'\nHIGH = '1.5.0'\nfound = digit_version(mmcv.__version__)\n"


def test_versions_sort_as_releases_do():
    ordered = ["1.9.1", "1.13.1+cu117", "2.0.0rc4", "2.0.0rc10", "2.0", "2.1.2.post104", "2.10.0a0+git1"]
    keys = list(map(version_key, ordered))
    assert sorted(set(keys)) == keys
    assert [version_key(text) for text in (None, "", "unknown")] == [None] * 3
    assert Bound("<", "2").admits("master") is None


@pytest.mark.parametrize(
    ("code", "bounds"),
    [
        ("assert (found >= digit_version(LOW) and found < digit_version(HIGH)), 'no'", ">=1.3.0 <1.5.0"),
        ("top = digit_version(HIGH)\nassert digit_version(LOW) <= found <= top", ">=1.3.0 <=1.5.0"),
        ("HIGH = '1.9.0'\nassert found < digit_version(HIGH)", "<1.9.0"),
        ("# assert found < digit_version(HIGH)", ""),
        ("assert found < digit_version(HIGH) or True", ""),
        ("try:\n    assert found < digit_version(HIGH)\nexcept AssertionError:\n    pass", ""),
        ("if loose():\n    HIGH = '9.0.0'\nassert digit_version(LOW) < found < digit_version(HIGH)", ">1.3.0"),
        ("HIGH = os.environ['HIGH']\nassert found < digit_version(HIGH)", ""),
        ("assert found < (", ""),
    ],
)
def test_only_asserts_that_always_run_are_guards(code, bounds, tmp_path):
    (tmp_path / "start.py").write_text(START + code)
    guards = list(read_guards(str(tmp_path / "start.py")))
    assert " ".join(str(bound) for guard in guards if guard.about == "mmcv" for bound in guard.bounds) == bounds


def test_the_narrowest_range_suits_all_or_is_empty():
    bounds = [
        Bound(">=", "2.0.0rc4"),
        Bound("<", "2.2.0"),
        Bound(">=", "2.0.0"),
        Bound("<=", "2.1.0"),
        Bound("<", "2.1"),
    ]
    assert narrowest(bounds) == [Bound(">=", "2.0.0"), Bound("<", "2.1")]
    assert narrowest([*bounds, Bound("<=", "1.8.0")]) == []


def test_every_unpacked_toolbox_that_compares_versions_has_its_range_read(mmlab):
    starts = [path for path in mmlab.zoo.glob("*/mm*/__init__.py") if "is used but incompatible" in path.read_text()]
    assert len(starts) >= 10
    for path in starts:
        guards = list(read_guards(str(path)))
        assert len(guards) == path.read_text().count("is used but incompatible"), path
        assert all(guard.bounds for guard in guards), path
