"""mmlint's verdict on each form; with MMLINT_EXHAUSTIVE=1, also that the real run ends as the verdict says."""

import functools
import shutil

import pytest

from tests.command import FIXTURES, child_of, mmlint
from tests.forms import early, late
from tests.mmlab.trainer import HUNG
from tests.rules.fixtures import FRAMEWORKS

FORMS = {**early.FORMS, **late.FORMS}
WITH_CHECKPOINT = [name for name, form in FORMS.items() if form.tested or "OWN" in form.text + form.args]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    shutil.copytree(FIXTURES / "data", folder / "data")
    shutil.copytree(FIXTURES / "mixed_sizes_in_scored_batch", folder / "mixed")
    return folder


@pytest.fixture(scope="module")
def trained(root, trainer):
    @functools.lru_cache(maxsize=None)
    def checkpoint(base):
        run = trainer.train(FRAMEWORKS[base], root, FIXTURES / f"_base_/{base}.py", ["--work-dir", base])
        assert run.finished, run.log[-3000:]
        return next(path for path in (root / base).glob("*_[0-9].pth")).relative_to(root).as_posix()

    return checkpoint


def laid_out(root, name, checkpoint):
    form = FORMS[name]
    config = child_of(
        form.base, root, form.text.replace("OWN", checkpoint), f"{name.replace(' ', '_').replace('-', '_')}.py"
    )
    return config, form.args.replace("OWN", checkpoint).split()


def check(root, name, checkpoint=""):
    config, args = laid_out(root, name, checkpoint)
    ran = mmlint(config, *([checkpoint] if FORMS[name].tested else []), *args, "--format", "json", cwd=root)
    said = [(finding["severity"], finding["rule"], finding["message"]) for finding in ran.report["findings"]]
    assert sorted(entry[:2] for entry in said if entry[0] != "note") == FORMS[name].verdicts, (said, ran.err)


@pytest.mark.parametrize("name", [name for name in FORMS if name not in WITH_CHECKPOINT])
def test_the_verdict(root, name):
    check(root, name)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.xdist_group(FRAMEWORKS[FORMS[name].base])) for name in WITH_CHECKPOINT],
)
def test_the_verdict_on_a_real_checkpoint(root, trained, name):
    check(root, name, trained(FORMS[name].base))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", [name for name, form in FORMS.items() if not form.by_chance])
def test_the_real_run_agrees(root, trainer, trained, name):
    form = FORMS[name]
    checkpoint = trained(form.base) if name in WITH_CHECKPOINT else ""
    config, args = laid_out(root, name, checkpoint)
    run = trainer.train(FRAMEWORKS[form.base], root, config, args, checkpoint=checkpoint if form.tested else None)
    assert run.ending != HUNG
    assert run.finished == all(severity != "error" for severity, _ in form.verdicts), run.log[-1500:]
