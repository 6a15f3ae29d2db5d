from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save, pre_delete
from django.utils.translation import gettext_lazy as _


class FeedbackConfig(AppConfig):
    name = "feedback"
    verbose_name = _("Reading")

    def ready(self) -> None:
        from eduadapt import registry
        from eduadapt.jobs.kinds import register_job
        from feedback.queries.access import shelf_owners
        from feedback.queries.batches import READ_FEW, READ_MANY
        from feedback.queries.learnt import PLACE, TRAIN_LEARNERS, TRAIN_TOPICS
        from feedback.queries.links import FORGET_LINKS, SORT_LINKS
        from feedback.queries.ontologies import LINK_CONCEPTS, READ_ONTOLOGY
        from feedback.services.batches import delete_files
        from feedback.services.learning import forget_learner
        from feedback.services.libraries import move_reading
        from feedback.services.ontologies import relink_new_topics
        from feedback.services.search_index import make_search_index

        post_migrate.connect(make_search_index, sender=self)
        post_delete.connect(delete_files, "feedback.Batch")
        register_job(READ_FEW, "feedback.tasks.batches.read_batch", queue="short")
        register_job(READ_MANY, "feedback.tasks.batches.read_batch")
        pre_delete.connect(forget_learner, "accounts.Learner")
        register_job(PLACE, "feedback.tasks.learning.place_documents", queue="short")
        register_job(TRAIN_TOPICS, "feedback.tasks.learning.train_topics")
        register_job(TRAIN_LEARNERS, "feedback.tasks.learning.train_learners")
        register_job(SORT_LINKS, "feedback.tasks.links.sort_links", queue="short")
        register_job(FORGET_LINKS, "feedback.tasks.links.forget_links", queue="short")
        register_job(READ_ONTOLOGY, "feedback.tasks.concepts.read_ontology")
        register_job(LINK_CONCEPTS, "feedback.tasks.concepts.link_concepts")
        post_save.connect(relink_new_topics, "feedback.TopicSet")
        registry.site_links["feedback:shelf"] = _("My shelf")
        registry.course_tabs["reading"] = registry.CourseTab(_("Reading"), "feedback:course", is_for_students=True)
        registry.guarded_accounts.append(shelf_owners)
        registry.learner_mergers.append(move_reading)
