"""Run by a framework's interpreter: calls each class on stdin with its arguments, and prints what it raises."""

import ast
import importlib
import json
import sys
import warnings

import torch

try:
    from mmengine import ConfigDict
except ImportError:
    from mmcv import ConfigDict


def outcome(module, name, arguments):
    build = getattr(importlib.import_module(module), name)
    supplied = {"params": [torch.zeros(1, requires_grad=True)]} if module.startswith("torch.optim") else {}
    try:
        build(**ConfigDict(arguments), **supplied)
    except Exception as error:
        return type(error).__name__
    return None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("\n" + json.dumps([outcome(*case) for case in ast.literal_eval(sys.stdin.read())]))
