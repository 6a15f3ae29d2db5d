from tests.routes import assessment_routes


def routes(world):
    return assessment_routes()
