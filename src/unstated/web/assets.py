"""The page's scripts and styles."""

from typing import Any

from fastapi import Response
from fastapi.staticfiles import StaticFiles


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(packages=[("unstated.web", "static"), ("unstated.rendering", "static")])

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        """Browsers must check their copies, or after an upgrade they would mix old and new."""
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response
