from django.urls import path

from curricula.views import storyboard_files, storyboards, walks

ONE = "storyboards/<uuid:storyboard_id>/"
GRAPH = f"{ONE}graphs/<str:graph_id>/"

urlpatterns = [
    path("courses/<uuid:course_id>/storyboards/new/", storyboards.new_storyboard, name="new_storyboard"),
    path(ONE, storyboards.storyboard_page, name="storyboard"),
    path(f"{ONE}settings/", storyboards.settings_page, name="storyboard_settings"),
    path(f"{ONE}delete/", storyboards.delete_storyboard, name="storyboard_delete"),
    path(f"{ONE}import/", storyboard_files.import_page, name="storyboard_import"),
    path(f"{ONE}export/", storyboard_files.export, name="storyboard_export"),
    path(f"{ONE}step/", walks.step, name="storyboard_step"),
    path(f"{ONE}try/", walks.trial, name="storyboard_trial"),
    path(f"{ONE}traffic/", walks.traffic_page, name="storyboard_traffic"),
    path(f"{ONE}paths/", walks.paths_file, name="storyboard_paths"),
    path(GRAPH, storyboards.graph_page, name="storyboard_graph"),
    path(f"{GRAPH}new-node/", storyboards.node_page, name="storyboard_new_node"),
    path(f"{GRAPH}nodes/<str:node_id>/", storyboards.node_page, name="storyboard_node"),
    path(f"{GRAPH}new-edge/", storyboards.edge_page, name="storyboard_new_edge"),
    path(f"{GRAPH}edges/<str:edge_id>/", storyboards.edge_page, name="storyboard_edge"),
]
