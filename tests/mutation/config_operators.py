"""What users do to a config. Nothing here looks at what mmlint can find."""

from __future__ import annotations

import ast
import posixpath
import re

from tests.mutation.project import Change, pick, pick_evenly
from tests.mutation.sites import Site, config_files, key_of, pick_site, walk
from tests.mutation.slips import misspell

PATH_KEY = re.compile(r"_base_$|(root|dir|prefix|files?|path)$|^(split|img|classes|class_weight)$")
CLASS_LIST_KEYS = ("classes", "class_names", "CLASSES")
SIZE_KEY = re.compile(r"channels|depth|batch_size|per_gpu|workers|topk|ind(ex|ices)|size$|scale$")

# What people try instead, by the key that holds the component.
POPULAR_TYPES = {
    r"norm_cfg": ("SyncBN", "BN", "GN", "LN", "BN1d", "BN2d"),
    r"^optimizer$": ("SGD", "Adam", "AdamW", "RMSprop"),
    r"^loss(_cls|_decode)?$": ("CrossEntropyLoss", "FocalLoss", "LabelSmoothLoss", "DiceLoss", "LovaszLoss"),
    r"^loss_bbox$": ("L1Loss", "SmoothL1Loss", "IoULoss", "GIoULoss"),
    r"^backbone$": ("ResNet", "ResNetV1c", "ResNetV1d", "ResNeXt", "MobileNetV2"),
    r"^(dataset|train|val)$": ("CustomDataset", "ImageNet", "CityscapesDataset", "ADE20KDataset", "VOCDataset"),
    r"^sampler$": ("DefaultSampler", "InfiniteSampler", "RandomSampler", "OHEMSampler"),
}

# Options that tutorials tell people to add, by the key that holds the component.
POPULAR_OPTIONS = {
    r"^loss(_cls|_decode)?$": [("class_weight", [1.0, 2.0, 0.5, 1.5, 1.0][:n]) for n in (2, 3, 4, 5)],
    r"^(decode|auxiliary)_head$": [("ignore_index", 0), ("out_channels", 1), ("out_channels", 2)],
    r"^head$": [("topk", (1, 5)), ("cal_acc", True)],
    r"^backbone$": [("frozen_stages", 2), ("in_channels", 1), ("norm_eval", True), ("with_cp", True)],
    r"^(train_dataloader|data)$": [("drop_last", True), ("persistent_workers", True), ("pin_memory", True)],
    r"^(dataset|train|val)$": [("reduce_zero_label", True), ("img_suffix", ".png"), ("test_mode", True)],
}


def _is_int(site: Site) -> bool:
    return type(site.value) is int


def _is_sequence(site: Site) -> bool:
    return isinstance(site.value, (list, tuple)) and len(site.value) > 0


def _is_dict(site: Site) -> bool:
    return isinstance(site.value, dict) and len(site.value) > 0


def _is_component(site: Site) -> bool:
    return isinstance(site.value, dict) and isinstance(site.value.get("type"), str)


def _is_class_list(site: Site) -> bool:
    return site.key in CLASS_LIST_KEYS and _is_sequence(site) and all(isinstance(name, str) for name in site.value)


def _is_path(site: Site) -> bool:
    is_class_name = site.key in CLASS_LIST_KEYS and isinstance(site.path[-1], int)
    return isinstance(site.value, str) and bool(site.value and PATH_KEY.search(site.key)) and not is_class_name


def _popular(table, site):
    return [choice for pattern, choices in table.items() if re.search(pattern, site.key) for choice in choices]


def _seen_in_tutorials(seed, site, shape):
    values = (value for config in seed.tutorials for path, value in walk(config) if key_of(path) == site.key)
    return list({repr(value): value for value in values if isinstance(value, shape) and value}.values())


def _with_items(site, items, how):
    return site.set(type(site.value)(items), how)


def _nearby(number, rng):
    return rng.choice([number + 1, number - 1, number * 2, number // 2, 1])


def change_class_count(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_int(site) and site.key.endswith("classes"))
    return site.set(rng.choice([site.value + 1, site.value - 1, site.value - 2, 1, 2, 10, 19, 80, 1000]))


def change_size(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_int(site) and bool(SIZE_KEY.search(site.key)))
    return site.set(rng.choice([34, 50, 20]) if site.key == "depth" else _nearby(site.value, rng))


def change_any_number(seed, rng):
    site = pick_site(seed, rng, lambda site: type(site.value) in (int, float))
    return site.set(_nearby(site.value, rng) if _is_int(site) else round(site.value * rng.choice([0.1, 0.5, 2, 10]), 8))


def misspell_type(seed, rng):
    site = pick_site(seed, rng, _is_component)
    old = site.value["type"]
    new = misspell(old, rng)
    return site.set({**site.value, "type": new}, f"type {old} -> {new}")


def misspell_option_value(seed, rng):
    site = pick_site(seed, rng, lambda site: isinstance(site.value, str) and site.key != "type" and not _is_path(site))
    return site.set(misspell(site.value, rng))


def change_class_names(seed, rng):
    site = pick_site(seed, rng, _is_class_list)
    names, at = list(site.value), rng.randrange(len(site.value))
    edits = {
        "misspell a name": [*names[:at], misspell(names[at], rng), *names[at + 1 :]],
        "reorder the names": rng.sample(names, len(names)),
        "lose a comma": [*names[:at], "".join(names[at : at + 2]), *names[at + 2 :]],
        "capitalise the names": [name.capitalize() for name in names],
        "repeat a name": [*names[:at], names[at - 1], *names[at + 1 :]],
    }
    how = rng.choice(list(edits))
    return _with_items(site, edits[how], f"{how}: {edits[how]!r:.80}")


def misspell_top_level_name(seed, rng):
    name, statement = _pick_assignment(seed, rng)
    old = statement.targets[0].id
    new, lines = misspell(old, rng), seed.project.files[name].splitlines(keepends=True)
    lines[statement.lineno - 1] = lines[statement.lineno - 1].replace(old.encode(), new.encode(), 1)
    return Change(f"{name}:{statement.lineno}: {old} -> {new}", seed.project.with_files({name: b"".join(lines)}))


def drop_top_level_key(seed, rng):
    name, statement = _pick_assignment(seed, rng)
    lines = seed.project.files[name].splitlines(keepends=True)
    del lines[statement.lineno - 1 : statement.end_lineno]
    return Change(f"{name}: drop {statement.targets[0].id}", seed.project.with_files({name: b"".join(lines)}))


def _pick_assignment(seed, rng):
    statements = ((name, statement) for name, tree in config_files(seed.project) for statement in tree.body)
    return pick(rng, ((n, s) for n, s in statements if isinstance(s, ast.Assign) and type(s.targets[0]) is ast.Name))


def misspell_key(seed, rng):
    site = pick_site(seed, rng, _is_dict)
    old = pick(rng, (key for key in site.value if str(key).isidentifier()))
    new = misspell(old, rng)
    return site.set({new if key == old else key: value for key, value in site.value.items()}, f"key {old} -> {new}")


def drop_key(seed, rng):
    site = pick_site(seed, rng, _is_dict)
    gone = pick(rng, site.value)
    return site.set({key: value for key, value in site.value.items() if key != gone}, f"drop {gone}")


def paste_key(seed, rng):
    site = pick_site(seed, rng, _is_dict)
    entries = (entry for block in _seen_in_tutorials(seed, site, dict) for entry in block.items())
    key, value = pick_evenly(rng, (entry for entry in entries if entry[0] not in site.value), lambda entry: entry[0])
    return site.set({**site.value, key: value}, f"paste {key}={value!r:.60}")


def add_popular_option(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_dict(site) and bool(_popular(POPULAR_OPTIONS, site)))
    key, value = rng.choice(_popular(POPULAR_OPTIONS, site))
    return site.set({**site.value, key: value}, f"set {key}={value!r}")


def flip_switch(seed, rng):
    site = pick_site(seed, rng, lambda site: isinstance(site.value, bool))
    return site.set(not site.value)


def mistype_path(seed, rng):
    site = pick_site(seed, rng, _is_path)
    path = site.value
    stem, suffix = posixpath.splitext(path)
    slips = (
        misspell(path, rng),
        path.rstrip("/") if path.endswith("/") else path + "/",
        path.replace("/", "\\"),
        f"./{path}",
        f"/{path}",
        stem if suffix else path,
    )
    return site.set(pick(rng, (slip for slip in slips if slip != path)))


def point_one_level_off(seed, rng):
    site = pick_site(seed, rng, _is_path)
    path, slash = site.value.rstrip("/"), "/" if site.value.endswith("/") else ""
    whole_paths = [found.group() for name in seed.project.files if (found := re.match(rf".+/{re.escape(path)}", name))]
    below = [found.group(1) for name in seed.project.files if (found := re.search(rf"{re.escape(path)}/(.+?)/", name))]
    levels = [posixpath.dirname(path), posixpath.basename(path), f"../{path}", *sorted(whole_paths)[:1]]
    levels += [f"{path}/{folder}" for folder in sorted(below)[:1]]
    level = rng.choice(levels)
    return site.set(level and level + slash)


def point_at_sibling(seed, rng):
    site = pick_site(seed, rng, _is_path)
    siblings = [("train", "val"), ("val", "train"), ("val", "test"), ("images", "masks"), ("masks", "images")]
    old, new = pick(rng, (pair for pair in siblings if pair[0] in site.value))
    return site.set(site.value.replace(old, new))


def keep_tutorial_path(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_path(site) or site.key in ("load_from", "resume_from"))
    is_checkpoint = site.key.endswith("_from")
    return site.set("checkpoints/latest.pth" if is_checkpoint else pick(rng, _seen_in_tutorials(seed, site, str)))


def try_popular_type(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_component(site) and bool(_popular(POPULAR_TYPES, site)))
    new = rng.choice(_popular(POPULAR_TYPES, site))
    return site.set({**site.value, "type": new}, f"type {site.value['type']} -> {new}")


def try_tutorial_type(seed, rng):
    site = pick_site(seed, rng, _is_component)
    new = pick(rng, sorted({block["type"] for block in _seen_in_tutorials(seed, site, dict) if "type" in block}))
    return site.set({**site.value, "type": new}, f"type {site.value['type']} -> {new}")


def paste_component(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_component(site) and site.key != "model")
    block = pick(rng, _seen_in_tutorials(seed, site, dict))
    return site.set(block, f"{site.value['type']} -> pasted {block!r:.80}")


def change_python_type(seed, rng):
    site = pick_site(seed, rng, lambda site: isinstance(site.path[-1], str))
    value = site.value
    if isinstance(value, (list, tuple)):
        lookalikes = [list(value), tuple(value), *value[:1], None]
    elif type(value) in (int, float):
        lookalikes = [int(value), float(value), str(value), None]
    elif isinstance(value, (dict, str)):
        lookalikes = [[value], None]
    else:
        lookalikes = [str(value)] if value is None or isinstance(value, bool) else []
    return site.set(pick(rng, (other for other in lookalikes if type(other) is not type(value))))


def resize_class_list(seed, rng):
    site = pick_site(seed, rng, _is_class_list)
    names = list(site.value)
    resized = rng.choice([names[:-1], names[1:], names[:1], [*names, "other"], ["__background__", *names]])
    return site.set(type(site.value)(resized))


def drop_item(seed, rng):
    site = pick_site(seed, rng, _is_sequence)
    items = list(site.value)
    gone = items.pop(rng.randrange(len(items)))
    return _with_items(site, items, f"drop {gone!r:.80}")


def add_item(seed, rng):
    site = pick_site(seed, rng, _is_sequence)
    last = site.value[-1]
    extra = rng.choice([last, last + 1, last * 2]) if type(last) is int else last
    return _with_items(site, [*site.value, extra], f"append {extra!r:.80}")


def paste_step(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_sequence(site) and isinstance(site.value[0], dict))
    step, at = pick(rng, _seen_in_tutorials(seed, site, dict)), rng.randint(1, len(site.value))
    return _with_items(site, [*site.value[:at], step, *site.value[at:]], f"insert at {at} {step!r:.80}")


def swap_steps(seed, rng):
    site = pick_site(seed, rng, lambda site: _is_sequence(site) and isinstance(site.value[0], dict))
    items, at = list(site.value), pick(rng, range(len(site.value) - 1))
    items[at : at + 2] = items[at + 1], items[at]
    return _with_items(site, items, f"swap items {at} and {at + 1}")


OPERATORS = {
    "count": (change_class_count, change_size, change_any_number),
    "name": (misspell_type, misspell_option_value, change_class_names, misspell_top_level_name),
    "key": (misspell_key, drop_key, paste_key, add_popular_option, flip_switch, drop_top_level_key),
    "path": (mistype_path, point_one_level_off, point_at_sibling, keep_tutorial_path),
    "type": (try_popular_type, try_tutorial_type, paste_component, change_python_type),
    "length": (resize_class_list, drop_item, add_item, paste_step, swap_steps),
}
