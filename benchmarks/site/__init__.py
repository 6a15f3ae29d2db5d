"""A real site on private servers, a course to take on it, and simulated students who take it over HTTP.

with running_site(folder, scaled_out=True) as site:
    course = make_course(site.env, students=200)
    with Crowd(site.port, course) as crowd:
        crowd.wait_for_answers(1000)
"""
