import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

TEXTS = {
    "cat": "The cat sat on the wall. The cat was warm. We gave the cat some milk.",
    "dog": "The dog ran to the wall. The dog was wet. We gave the dog some milk.",
    "cell": "Mitochondrial phosphorylation replenishes adenosine triphosphate throughout eukaryotic cytoplasm.",
}
RATINGS = "learner,document,rating\nAna,cat,1\nBo,cat,4\n"
PAIRS = "learner,document\nAna,dog\nAna,cell\nBo,dog\nCy,dog\n"


@pytest.fixture
def predict(tmp_path):
    def run(ratings=RATINGS, pairs=PAIRS, **options):
        documents = "\n".join(json.dumps({"id": name, "text": text}) for name, text in TEXTS.items())
        files = {"documents.jsonl": documents, "ratings.csv": ratings, "pairs.csv": pairs}
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        out, err = io.StringIO(), io.StringIO()
        call_command("predict_ratings", *(str(tmp_path / name) for name in files), stdout=out, stderr=err, **options)
        rows = csv.DictReader(io.StringIO(out.getvalue()))
        return {(row["learner"], row["document"]): float(row["rating"]) for row in rows}, err.getvalue()

    return run


def test_expected_ratings_follow_the_learner_and_the_wording(predict):
    found, told = predict()
    assert list(found) == [("Ana", "dog"), ("Ana", "cell"), ("Bo", "dog"), ("Cy", "dog")]
    assert 1 < found["Ana", "dog"] < found["Cy", "dog"] < found["Bo", "dog"] < 5
    assert found["Ana", "dog"] < found["Ana", "cell"]
    assert "taken as average: Cy" in told


def test_the_network_method_gives_each_learners_own_ratings_back(predict):
    found, _ = predict(method="network")
    assert [found["Ana", "dog"], found["Bo", "dog"]] == pytest.approx([1, 4], abs=0.1)


def test_the_latest_rating_counts_however_the_file_is_written(predict):
    typed = "Week 1\n\nStars;Student;Document\n5;ana;cat\n2;Bo;cell\n1,0;ANA;Cat\n4;Bo;cat\n;Bo;cell\n"
    found, told = predict(typed)
    assert found == predict()[0]
    assert "replaced by a later row: 3" in told


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ratings": RATINGS + "Bo,dog,6"}, "ratings.csv, row 4: The rating “6” is not"),
        ({"ratings": RATINGS + "Bo,dog,2.5"}, "ratings.csv, row 4: The rating “2.5” is not"),
        ({"ratings": RATINGS + ",dog,2"}, "ratings.csv, row 4: The learner is missing"),
        ({"ratings": PAIRS}, "ratings.csv, row 1: There is no column “rating”"),
        ({"pairs": PAIRS + "Bo,fox"}, "pairs.csv, row 6: No document has the id “fox”"),
        ({"method": "best"}, "--method must be one of shared, network"),
        ({"language": "Elvish"}, "“Elvish”"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(predict, given, message):
    with pytest.raises(CommandError, match=message):
        predict(**given)
