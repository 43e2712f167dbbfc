"""The projects that mutants start from: the fixtures' bases, the files in variants/, and outside examples."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Iterator

from tests.mmlab.cases import shared_cases
from tests.mmlab.installation import CHECKOUT, TOOLBOXES
from tests.mutation.project import Project, Seed, read_files
from tests.mutation.runs import Runs

FIXTURES = CHECKOUT / "configs_fixtures"
VARIANTS = Path(__file__).with_name("variants")
SAME_TASK = (("mmcls-0", "mmpretrain-1"), ("mmseg-0", "mmseg-1"), ("mmdet-2", "mmdet-3"))


def base_config(framework: str) -> Path:
    return FIXTURES / "_base_" / f"{framework.replace('-', '')}.py"


def own_configs() -> dict[str, Project]:
    """Without their data. A variant finds its toolbox's base beside it, as `base.py`."""
    projects = {}
    for framework in TOOLBOXES:
        base = base_config(framework).read_bytes()
        projects[f"{framework}/base"] = Project(framework, {"config.py": base})
        for variant in sorted((VARIANTS / framework).glob("*.py")):
            files = {"config.py": variant.read_bytes()}
            if b"./base.py" in files["config.py"]:
                files["base.py"] = base
            projects[f"{framework}/{variant.stem}"] = Project(framework, files)
    return projects


def with_its_data(name: str, project: Project, merged: dict) -> Seed:
    for dataset in sorted((FIXTURES / "data").iterdir()):
        if f"data/{dataset.name}" in repr(merged):
            project = project.with_files(read_files(dataset, relative_to=FIXTURES))
    return Seed(name, project, merged)


def with_tutorials(seeds: list[Seed], written_by: list[Seed]) -> list[Seed]:
    tutorials = {
        framework: tuple(seed.merged for seed in written_by if seed.project.framework in task)
        for task in SAME_TASK
        for framework in task
    }
    return [replace(seed, tutorials=tutorials[seed.project.framework]) for seed in seeds]


def load_seeds(runs: Runs, *, official: bool, shared: bool) -> list[Seed]:
    own = [
        with_its_data(name, project, runs.merged_config(project))
        for name, project in own_configs().items()
        if official or "/official_" not in name
    ]
    return with_tutorials([*own, *(_shared_seeds(runs) if shared else ())], written_by=own)


def _shared_seeds(runs: Runs) -> Iterator[Seed]:
    for folder, case in shared_cases().items():
        if case["verdict"] == "fine" and case.keys().isdisjoint(("entry", "checkout", "checkpoint")):
            options = tuple(arg for arg in case.get("args", ()) if arg != "--cfg-options")
            project = Project(case["framework"], read_files(folder, folder), case.get("config", "config.py"), options)
            project = project.without_files(["case.json"])
            yield Seed(f"shared/{folder.name}", project, runs.merged_config(project))
