"""The API's routes, by subject. Each calls the package as the command of its name does."""

from fastapi.routing import APIRoute

from dwid_tf.web.routes import files, folders, people, questions

ROUTERS = (questions.router, folders.router, people.router, files.router)
ANSWERS = [
    route.response_model for each in ROUTERS for route in each.routes if isinstance(route, APIRoute)
]
