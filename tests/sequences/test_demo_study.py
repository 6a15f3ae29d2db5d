from eduadapt import registry
from eduadapt.courses.demo import build_demo
from sequences.models import Study, Tally
from tests.quizzes import text_of
from tests.studies import url


def test_the_demo_holds_a_finished_study_whose_rule_leads_the_demo_student(db, client, monkeypatch):
    monkeypatch.setattr(registry, "demo_builders", ["sequences.demo.build"])
    users = build_demo()
    study = Study.objects.get(allocations__learner__user=users["student"], allocations__how="exploring")
    client.force_login(users["teacher"])
    text = text_of(client.get(url("findings", study)))
    assert "It depends on Learning style" in text
    assert "It pools 6 classes of 2 courses" in text
    client.force_login(users["student"])
    assert "Find one first" in text_of(client.get(url("study", study)))
    assert users["student"].learner.trait_values.count() >= 4
    assert Tally.objects.get().people == 28
