from dataclasses import dataclass as dataclass
from dataclasses import field as field
from dataclasses import replace as replace
from enum import Enum as Enum
from enum import auto as auto
from functools import cached_property as cached_property
from types import CodeType
from typing import NamedTuple as NamedTuple

TEMPLATES: dict[int, CodeType]

def template(length: int) -> CodeType: ...
