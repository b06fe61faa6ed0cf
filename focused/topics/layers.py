"""Who said what of a topic, so that an edit by one leaves the words of the others alone."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from focused.topics.fields import validate
from focused.topics.topic import Topic

Fields = dict[str, Any]

BLOCKS = ("blocked_domains", "blocked_urls")
# When a file names these too, what flags have added stays beside its own.
_GATHERED = (*BLOCKS, "seeds", "examples", "negative_examples")


def checked(values: Mapping[str, Any]) -> Fields:
    """Just these fields, as the store spells them."""
    return validate(Topic, values).model_dump(mode="json", exclude_unset=True, include=set(values))


@dataclass(frozen=True)
class Layers:
    """Each overrules those before it."""

    spider: Fields = field(default_factory=dict)
    file: Fields = field(default_factory=dict)
    flags: Fields = field(default_factory=dict)

    @classmethod
    def of_definition(cls, definition: Fields, now: "Layers") -> Self:
        """For a topic that was stored without layers. What the spider and the file do not explain came from flags."""
        explained = now.spider | now.file
        flags = {name: value for name, value in checked(definition).items() if explained.get(name) != value}
        flags.pop("near_concepts", None)
        return cls(now.spider, now.file, flags)

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def fields(self) -> Fields:
        return self.spider | self.file | self.flags

    def edited(self, new: "Layers", file_overrules: bool) -> "Layers":
        """A spider or a file that is given again replaces its own layer. Flags add up."""
        flags = dict(self.flags)
        for name in self.flags.keys() & (new.file.keys() | self.file.keys()) if new.file and file_overrules else ():
            if name in _GATHERED:
                own, old = new.file.get(name, []), self.file.get(name, [])
                flags[name] = own + [each for each in flags[name] if each not in own and each not in old]
            elif name in new.file:
                del flags[name]
        result = Layers(new.spider or self.spider, new.file or self.file, flags)
        before = result.fields()
        flags |= new.flags
        for name in filter(new.flags.get, BLOCKS):  # one more block lifts none
            flags[name] = list(dict.fromkeys([*before.get(name, []), *flags[name]]))
        has_new_strategy = result.fields().get("strategy", "learning") != self.fields().get("strategy", "learning")
        if has_new_strategy and "strategy_options" not in new.flags:  # they were the old one's
            result.flags.pop("strategy_options", None)
            if result.file.get("strategy_options") and "strategy" in new.flags:
                result.flags["strategy_options"] = {}
        return result

    def without_block(self, block: str) -> "Layers":
        fields = self.fields()
        rest = {
            name: [each for each in fields[name] if each != block] for name in BLOCKS if block in fields.get(name, ())
        }
        return replace(self, flags=self.flags | rest)
