from defusedxml.ElementTree import fromstring

from eduadapt.drawing import spread_bar


def test_a_spread_stretches_its_scale_to_take_in_the_value():
    bar = fromstring(spread_bar(20, [2, 5, 8], title="<Ana>: 20", ends=(0, 10))).find("svg")
    band = bar.find("rect[@class='range']")
    assert (band.get("x"), band.get("width"), bar.find("line").get("x1")) == ("10%", "30%", "25%")
    assert (bar.find("circle").get("cx"), bar.get("aria-label")) == ("100%", "<Ana>: 20")
