import re

from sequences.services.allocating import hand_out
from tests.browser.steps import sign_in
from tests.studies import make_study, url


def test_each_handout_prints_on_its_own_page(live_server, new_page, teacher, course, student, classmate):
    study = make_study(course)
    hand_out(study)
    page = new_page()
    sign_in(page, teacher, live_server.url)
    page.goto(live_server.url + url("print_handouts", study))
    assert page.locator(".handout h2").all_inner_texts() == ["Classmate, 8A", "Student, 8A"]
    # Both would fit on one.
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A3"))) == 2
