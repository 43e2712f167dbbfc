"""Stands in for tools/train.py: prints the merged config as one Python literal, on the last line."""

import argparse
import sys

import mmcv

if hasattr(mmcv, "Config"):
    from mmcv import Config, DictAction
else:
    from mmengine import Config, DictAction


def as_literal(value):
    if isinstance(value, dict):
        return {key: as_literal(item) for key, item in value.items() if key != "_scope_"}
    if isinstance(value, (list, tuple)):
        return type(value)(map(as_literal, value))
    if isinstance(value, float):
        return min(value, sys.float_info.max)  # `inf` is no literal
    return value if value is None or isinstance(value, (int, str)) else str(value)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("config")
    parser.add_argument("--work-dir")
    parser.add_argument("--cfg-options", nargs="+", action=DictAction, default={})
    args = parser.parse_args()
    config = Config.fromfile(args.config)
    config.merge_from_dict(args.cfg_options)
    print(as_literal(config.to_dict() if hasattr(config, "to_dict") else dict(config)))
