"""What the demo's shops sell. The brands are made up."""

from dataclasses import dataclass

CATEGORIES = {"audio": ("Headphones", "耳机"), "mobile": ("Phones", "手机"), "kitchen": ("Kettles", "电水壶")}
_NOUNS = {"audio": ("headphones", "耳机"), "mobile": ("phone", "手机"), "kitchen": ("kettle", "电水壶")}


@dataclass(frozen=True)
class Good:
    category: str
    brand: str
    model: str
    dollars: int

    def name(self, is_chinese: bool) -> str:
        return f"{self.brand} {self.model} {_NOUNS[self.category][is_chinese]}"

    @property
    def gtin(self) -> str:
        """From the range that is kept for use inside a shop."""
        stem = f"200{GOODS.index(self):09}"
        return stem + str(-sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(stem)) % 10)


GOODS = (
    Good("audio", "Larkwave", "LW-700", 200),
    Good("audio", "Larkwave", "LW-300", 90),
    Good("audio", "Tonemill", "Studio 5", 150),
    Good("audio", "Tonemill", "Studio 5 Pro", 260),
    Good("audio", "Hushfield", "Q20", 60),
    Good("audio", "Hushfield", "Q45", 120),
    Good("mobile", "Pebbline", "P8 128 GB", 500),
    Good("mobile", "Pebbline", "P8 256 GB", 600),
    Good("mobile", "Orbique", "Nine 128 GB", 350),
    Good("kitchen", "Hobwell", "K1 1.7 L", 40),
    Good("kitchen", "Hobwell", "K2 1 L", 30),
    Good("kitchen", "Steamont", "Glass 1.5 L", 55),
)
