from dataclasses import dataclass

from explorer.model.base.language import N_
from explorer.model.base.settings import Option, Settings, setting

WINDOW = Option(
    int,
    N_("Window"),
    N_(
        "How many words on each side count as context. A narrow window groups words by grammar, "
        "a wide one by topic."
    ),
    limits=(1, 100),
)
WEIGHTING = Option(
    str,
    N_("Weighting"),
    N_(
        "Flat counts each pair as 1. Harmonic counts it as 1 / distance, so near words matter more."
    ),
    choices={"flat": N_("Flat"), "harmonic": N_("Harmonic")},
)


@dataclass(frozen=True, kw_only=True)
class WindowSettings(Settings):
    """The context window, which defines when two words co-occur."""

    window: int = setting(5, WINDOW)
    side: str = setting(
        "both",
        Option(
            str,
            N_("Side"),
            N_(
                "Where the context word stands. With one side only, word order shows in the counts."
            ),
            choices={"both": N_("Both"), "left": N_("Left only"), "right": N_("Right only")},
        ),
    )
    weighting: str = setting("flat", WEIGHTING)

    @property
    def reach(self) -> tuple[int, int]:
        """How far the window extends to the left, and to the right."""
        left = 0 if self.side == "right" else self.window
        right = 0 if self.side == "left" else self.window
        return left, right
