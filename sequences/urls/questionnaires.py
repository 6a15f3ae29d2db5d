from django.urls import path

from sequences.views import answering, questionnaires, traits

ONE = "questionnaires/<uuid:questionnaire_id>"
TRAITS = "courses/<uuid:course_id>/traits"

urlpatterns = [
    path("courses/<uuid:course_id>/questionnaires/new/", questionnaires.create, name="new_questionnaire"),
    path(f"{ONE}/", questionnaires.front_page, name="questionnaire"),
    path(f"{ONE}/save/", answering.autosave, name="save_answers"),
    path(f"{ONE}/try/", answering.preview, name="try_questionnaire"),
    path(f"{ONE}/settings/", questionnaires.settings, name="questionnaire_settings"),
    path(f"{ONE}/copy/", questionnaires.copy, name="copy_questionnaire"),
    path(f"{ONE}/items/new/", questionnaires.edit_item, name="new_item"),
    path(f"{ONE}/items/<int:item_id>/", questionnaires.edit_item, name="item"),
    path(f"{ONE}/items/<int:item_id>/arrange/", questionnaires.arrange_item, name="arrange_item"),
    path(f"{ONE}/scales/new/", questionnaires.edit_scale, name="new_scale"),
    path(f"{ONE}/scales/<int:scale_id>/", questionnaires.edit_scale, name="scale"),
    path(f"{ONE}/results/", questionnaires.results, name="questionnaire_results"),
    path(f"{ONE}/results.csv", questionnaires.export, {"format": "csv"}, name="questionnaire_csv"),
    path(f"{ONE}/results.xlsx", questionnaires.export, {"format": "xlsx"}, name="questionnaire_xlsx"),
    path(f"{TRAITS}/", traits.index, name="traits"),
    path(f"{TRAITS}.xlsx", traits.export, name="export_traits"),
    path(f"{TRAITS}/<int:trait_id>/", traits.change, name="change_trait"),
    path(f"{TRAITS}/import/<uuid:file_id>/", traits.preview, name="preview_traits"),
]
