"""The accounts that a topic crawls with."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from focused.features.logins.login import Login, Logins, distinct
from focused.topics.extension import FeatureFields
from focused.topics.fields import absolute


class LoginFields(FeatureFields):
    logins: Logins = Field([], description="Your own account for a site, as JSON. It names variables, not secrets.")

    @staticmethod
    def locate_files(values: dict[str, Any], folder: Path) -> None:
        for login in values.get("logins", ()):
            if login.get("cookies"):
                login["cookies"] = absolute(folder, login["cookies"])

    def check(self) -> None:
        """For a variable or a cookie file that is missing."""
        from focused.features.logins.cookie_files import site_cookies

        for login in distinct(self.logins):
            login.expand(login.user or "")
            login.secrets()
            site_cookies(login)


def logins_of(topics: Iterable[BaseModel]) -> list[Login]:
    return [login for topic in topics for login in LoginFields.of(topic).logins]
