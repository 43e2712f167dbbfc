from mmlint.findings import Place, Span
from mmlint.report.full import distinct_places

SPAN = Span("config.py", 2, 1)


def test_only_a_consequence_is_shown_beside_another_place_of_its_span():
    cause, consequence = Place("set here", SPAN), Place("it fails", SPAN, is_consequence=True)
    assert distinct_places((cause, Place("so many", SPAN), consequence)) == [cause, consequence]
