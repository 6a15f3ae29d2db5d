from django.urls import path

from curricula.views import curriculum_files, programmes, rule_books

ONE = "programmes/<uuid:programme_id>/"
BOOK = "rule-books/<uuid:book_id>/"

urlpatterns = [
    path("programmes/new/", programmes.new_programme, name="new_programme"),
    path(f"{ONE}advisers/", programmes.advisers_page, name="advisers"),
    path(f"{ONE}advisers/<int:user_id>/remove/", programmes.remove_adviser, name="remove_adviser"),
    path(f"{ONE}settings/", programmes.settings_page, name="programme_settings"),
    path(f"{ONE}rules/", rule_books.newest_rules, name="programme"),
    path("degrees/<uuid:student_id>/storyboard/", rule_books.own_storyboard, name="own_storyboard"),
    path(BOOK, rule_books.rules_page, name="rules"),
    path(f"{BOOK}bottlenecks/", rule_books.bottlenecks_page, name="bottlenecks"),
    path(f"{BOOK}new-subject/", rule_books.subject_page, name="new_subject"),
    path(f"{BOOK}subjects/<uuid:listing_id>/", rule_books.subject_page, name="subject"),
    path(f"{BOOK}new-group/", rule_books.group_page, name="new_group"),
    path(f"{BOOK}groups/<uuid:group_id>/", rule_books.group_page, name="group"),
    path(f"{BOOK}limits/", rule_books.limits_page, name="limits"),
    path(f"{BOOK}years/", rule_books.years_page, name="entry_years"),
    path(f"{BOOK}delete/", rule_books.delete_year, name="delete_entry_year"),
    path(f"{BOOK}file/", curriculum_files.file_page, name="curriculum_file"),
    path(f"{BOOK}export/", curriculum_files.export, name="curriculum_export"),
]
