"""What editors, archives and interrupted copies do to files."""

from __future__ import annotations

import codecs
import posixpath
import re

from PIL import Image

from tests.mutation import data_files as data
from tests.mutation.project import Change, pick
from tests.mutation.sites import config_files

ANY_DATA = (*data.IMAGES, *data.LISTS, *data.ANNOTATIONS)

TEXT_SAVES = {
    "saved with a BOM": lambda content: codecs.BOM_UTF8 + content,
    "saved with CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "saved as UTF-16": lambda content: content.decode().encode("utf-16"),
    "ends in a blank line": lambda content: content + b"\n",
}
LIST_SAVES = {
    "separated by tabs": lambda content: content.replace(b" ", b"\t"),
    "separated by commas": lambda content: content.replace(b" ", b","),
    "has trailing spaces": lambda content: content.replace(b"\n", b" \n"),
    "has a header": lambda content: b"filename label\n" + content,
    "has no last newline": lambda content: content.rstrip(),
}
IMAGE_EXPORTS = {
    "exported as RGB": lambda image: data.encoded(image.convert("RGB"), image.format),
    "exported as grey": lambda image: data.encoded(image.convert("L"), image.format),
    "holds a PNG with alpha": lambda image: data.encoded(image.convert("RGBA"), "PNG"),
    "holds a JPEG": lambda image: data.encoded(image if image.mode == "L" else image.convert("RGB"), "JPEG"),
    "is half as large": lambda image: _resized(image, image.width // 2, image.height // 2),
    "is wider": lambda image: _resized(image, image.width + 16, image.height),
}


def _resized(image, width, height):
    return data.encoded(image.resize((width, height), Image.NEAREST), image.format)


def lose_file(seed, rng):
    path = data.pick_file(rng, data.data_files(seed, ANY_DATA))
    return Change(f"{path}: missing", seed.project.without_files([path]))


def cut_file_short(seed, rng):
    path = data.pick_file(rng, data.data_files(seed, ANY_DATA))
    content = seed.project.files[path]
    length = rng.choice([0, len(content) // 2])
    return data.rewritten(seed, {path: content[:length]}, f"cut to {length} bytes")


def rename_images(seed, rng):
    paths = data.one_or_all(rng, data.data_files(seed, data.IMAGES))
    suffix = posixpath.splitext(paths[0])[1]
    ending = rng.choice([suffix.upper(), ".png" if suffix == ".jpg" else ".jpg", ".jpeg", f" (1){suffix}", suffix * 2])
    new_paths = {path: posixpath.splitext(path)[0] + ending for path in paths}
    return data.moved(seed, new_paths, f"{data.describe(paths)}: renamed to end in {ending!r}")


def export_images_differently(seed, rng):
    paths, how = data.one_or_all(rng, data.data_files(seed, data.IMAGES)), rng.choice(list(IMAGE_EXPORTS))
    return data.rewritten(seed, {path: IMAGE_EXPORTS[how](data.open_image(seed, path)) for path in paths}, how)


def leave_stray_file(seed, rng):
    image = data.pick_file(rng, data.data_files(seed, data.IMAGES))
    folder, name = posixpath.split(image)
    strays = {
        ".DS_Store": b"\0\0\0\1Bud1",
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        f"._{name}": b"\0\5\x16\7",
        f"__MACOSX/._{name}": b"\0\5\x16\7",
        f".ipynb_checkpoints/{name}": seed.project.files[image],
        f"Copy of {name}": seed.project.files[image],
    }
    stray = rng.choice(list(strays))
    path = posixpath.join(rng.choice([folder, posixpath.dirname(folder)]), stray)
    return data.rewritten(seed, {path: strays[stray]}, "left behind")


def save_text_differently(seed, rng):
    path = data.pick_file(rng, data.data_files(seed, (*data.LISTS, *data.ANNOTATIONS)))
    saves = {**TEXT_SAVES, **LIST_SAVES} if path.endswith(data.LISTS) else TEXT_SAVES
    how = rng.choice(list(saves))
    return data.rewritten(seed, {path: saves[how](seed.project.files[path])}, how)


def slip_in_editor(seed, rng):
    path, _ = pick(rng, config_files(seed.project))
    content = seed.project.files[path]
    mark = pick(rng, re.finditer(rb"[,)\]]$", content, re.MULTILINE))
    line = content.count(b"\n", 0, mark.start()) + 1
    before, after = content[: mark.start()], content[mark.end() :]
    edits = {
        f"line {line} loses its {mark.group().decode()}": before + after,
        f"line {line} gains a comma": before + mark.group() + b"," + after,
        "has a comment in GBK": "# 类别\n".encode("gbk") + content,
        **{how: TEXT_SAVES[how](content) for how in ("saved with a BOM", "saved with CRLF")},
    }
    how = rng.choice(list(edits))
    return data.rewritten(seed, {path: edits[how]}, how)


OPERATORS = (
    lose_file,
    cut_file_short,
    rename_images,
    export_images_differently,
    leave_stray_file,
    save_text_differently,
    slip_in_editor,
)
