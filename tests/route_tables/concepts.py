import numpy as np

from feedback.difficulty import Model
from feedback.models import ConceptLinks, Difficulty, OntologyFile, Placement, TopicSet
from feedback.ontologies.glossary import Entry, read_glossary
from feedback.ontologies.links import Links
from feedback.queries.learnt import no_documents, pack
from feedback.services.libraries import course_library, shelf_of
from tests.reading import url
from tests.routes import STUDENTS, TEACHER, Route


def routes(world):
    library, shelf = course_library(world.course), shelf_of(world.teacher)
    topic_set = TopicSet.objects.create(library=shelf, trained_on=0, terms=[["tide"]], names=[""])
    Placement.objects.create(topic_set=topic_set, arrays=pack(no_documents(1)))
    Difficulty.objects.create(topic_set=topic_set, arrays=Model.untrained(1).to_bytes())
    ontology = read_glossary([Entry("tide", "The daily rise and fall of the sea.", "water")])
    key, nothing = ontology.concepts[0].key, np.zeros(0, dtype=int)
    links = Links(ontology, [[key]], 0, np.zeros(3, dtype=int), nothing, nothing)
    ConceptLinks.objects.create(topic_set=topic_set, arrays=links.to_bytes())
    file = OntologyFile.objects.create(
        library=library, name="sea.csv", language="en", preview={"sample": [["tide", ""]]}
    )
    rows = (
        ("map", [library], TEACHER | STUDENTS, "get"),
        ("concept", [shelf, key], TEACHER, "get"),
        ("ontologies", [library], TEACHER, "get"),
        ("ontology", [file], TEACHER, "get"),
        ("remove_ontology", [file], TEACHER, "post"),
    )
    return {f"feedback:{name}": Route(url(name, *things), allowed, method) for name, things, allowed, method in rows}
