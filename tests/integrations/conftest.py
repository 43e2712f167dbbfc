from tests.report.conftest import project

__all__ = ["project"]
