from tests.findings import analysed, simulate_class
from tests.routes import TEACHER, Route
from tests.studies import make_study, url


def routes(world):
    study = make_study(world.course, assigned=False, title="A finished study")
    simulate_class(study, "Finished", 12, lambda code, style: 10)
    analysed(study)
    pages = ("findings", "decision_table", "rule", "teaching_groups")
    actions = ("analyse_again", "withdraw_rule", "start_groups", "start_course")
    return {
        f"sequences:{name}": Route(url(name, study), TEACHER, "get" if name in pages else "post")
        for name in (*pages, *actions)
    }
