"""Run by a framework's interpreter: loads each job of a JSON list with the real Config, and pickles the outcomes."""

import argparse
import contextlib
import gc
import json
import os
import pickle
import sys
import warnings
from datetime import date

warnings.simplefilter("ignore")
if sys.argv[1] == "1":
    from mmcv import Config, DictAction
else:
    from mmengine import Config, DictAction


def plain(data):
    if isinstance(data, dict):
        return {key: plain(value) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return type(data)(plain(item) for item in data)
    return data if data is None or isinstance(data, (int, float, str, bytes, set, range, date)) else repr(data)


def remember_files():
    """Thousands of official configs share a few hundred bases. Each use of one gets a fresh copy of its result."""
    read, results = Config._file2dict, {}

    def read_once(filename, *arguments, **keywords):
        key = os.path.abspath(filename)
        if key in results:
            return pickle.loads(results[key])
        result = read(filename, *arguments, **keywords)
        with contextlib.suppress(TypeError, pickle.PicklingError):
            results[key] = pickle.dumps(result)
        return result

    Config._file2dict = staticmethod(read_once)


def load(path, options):
    try:
        config = Config.fromfile(path, import_custom_modules=False)
        if options:
            parser = argparse.ArgumentParser()
            parser.add_argument("--options", nargs="+", action=DictAction)
            config.merge_from_dict(parser.parse_args(["--options", *options]).options)
        return plain(config._cfg_dict if sys.argv[1] == "1" else config.to_dict())
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"


remember_files()
gc.freeze()  # or every collection walks all of torch
outcomes = [load(path, options) for path, options in json.load(sys.stdin)]
with open(sys.argv[2], "wb") as file:
    pickle.dump(outcomes, file)
