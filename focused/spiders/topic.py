"""`scrapy crawl topic`: follows the links most likely to lead to a topic's pages."""

from typing import Any

from focused.records.errors import FocusedError
from focused.spiders.base import FocusedSpider
from focused.store import Store
from focused.topics.fields import is_url
from focused.topics.plan import Plan


class TopicSpider(FocusedSpider):
    name = "topic"

    @classmethod
    def _is_crawl_argument(cls, name: str) -> bool:
        return not name.startswith("_")  # Scrapyd adds _job

    def default_arguments(self) -> dict[str, Any]:
        return {name: value for name, value in super().default_arguments().items() if name != "name"}

    def check_plan(self, plan: Plan) -> None:
        for topic in plan.topics:
            if not topic.has_subject and (plan.files or not Store.exists(plan.store)):
                raise FocusedError(f"the topic {topic.name} needs keywords or examples")
        super().check_plan(plan)
        can_start = any(topic.seeds or topic.other_starts or any(map(is_url, topic.examples)) for topic in plan.topics)
        if plan.topics and not can_start and not Store.exists(plan.store):
            raise FocusedError(f"the topic {plan.topics[0].name} has nowhere to start: give it seeds or engines")
