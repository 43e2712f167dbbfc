from xml.etree import ElementTree

from tests.docs.make_screenshot import picture


def test_picture_shows_a_real_report_and_loads_nothing():
    svg = picture()
    assert "error[augment-num-classes]" in "".join(ElementTree.fromstring(svg).itertext())
    assert "@font-face" not in svg
    assert "https:" not in svg
