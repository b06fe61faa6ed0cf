"""What a topic has asked each search engine, and what came of it. It lives in the store."""

import numpy as np
from pydantic import BaseModel, TypeAdapter

from focused.features.engines.question import Question
from focused.store import Database
from focused.store.topics import LearnedState

PART = "engines"


class HitPage(BaseModel):
    hits: list[int]  # keys
    fresh: list[int]  # those that had not been fetched
    next_page: Question | None


class EngineRecord(BaseModel):
    asked: list[str] = []
    unanswered: list[str] = []  # the next run asks these again
    pending: list[int] = []  # the keys of its requests in the queue
    replies: list[HitPage] = []  # since it was last asked
    asked_at: int = 0  # how many pages the store held
    go_first: int = 0  # how many results of a reply go ahead of the queue
    # These count within a run:
    requests: int = 0
    failures: int = 0  # in a row
    barren: int = 0  # turns in a row that brought no new relevant page

    def for_new_run(self) -> "EngineRecord":
        asked = [query for query in self.asked if query not in self.unanswered]
        return self.model_copy(update={"asked": asked, "unanswered": [], "requests": 0, "failures": 0, "barren": 0})


_BY_ENGINE = TypeAdapter(dict[str, EngineRecord])


def load_ledger(db: Database, topic: str) -> dict[str, EngineRecord]:
    state = db.topics.state(topic, PART)
    return _BY_ENGINE.validate_json(state.arrays["json"].tobytes()) if state else {}


def save_ledger(db: Database, topic: str, ledger: dict[str, EngineRecord]) -> None:
    db.topics.save_state(topic, PART, LearnedState(1, 0, {"json": np.frombuffer(_BY_ENGINE.dump_json(ledger), "u1")}))
