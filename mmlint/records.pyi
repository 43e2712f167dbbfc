from dataclasses import dataclass as dataclass
from dataclasses import field as field
from dataclasses import replace as replace
from functools import cached_property as cached_property
from typing import NamedTuple as NamedTuple
