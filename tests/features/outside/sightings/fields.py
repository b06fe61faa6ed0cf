from pydantic import Field

from focused.topics.extension import FeatureFields


class SightingFields(FeatureFields):
    species: str = Field("", description="The species to note.")
