from assessment.drafts import SharedText
from assessment.media_names import media_name
from assessment.services.media import store_media
from assessment.services.questions import create_question
from tests.every_type import PICTURE
from tests.quizzes import choice
from tests.routes import TEACHER, assessment_routes


def routes(world):
    course, quiz, question = world.course, world.quiz, world.question
    passage = create_question(course, choice(99, passage=SharedText("Rivers", "They flow."))).key.version.passage
    store_media(course, {media_name(PICTURE): PICTURE})
    return assessment_routes(
        ("bank", [course], TEACHER, "get"),
        ("new_question", [course], TEACHER, "get"),
        ("bulk_action", [course], TEACHER, "post"),
        ("edit_question", [question], TEACHER, "get"),
        ("preview_question", [question], TEACHER, "get"),
        ("delete_question", [question], TEACHER, "post"),
        ("pick", [quiz], TEACHER, "get"),
        ("passages", [course], TEACHER, "get"),
        ("new_passage", [course], TEACHER, "get"),
        ("edit_passage", [passage], TEACHER, "get"),
        ("delete_passage", [passage], TEACHER, "post"),
        ("media", [media_name(PICTURE)], TEACHER, "get"),
    )
