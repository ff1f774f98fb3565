"""Colours and labels, for figures with matplotlib and without."""

# Okabe and Ito's colours, which stay apart under every common colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
BLUE, RED, GREEN = COLOURS[:3]
GREY, INK = "#b4b9bf", "#1c2530"


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: object, most: int = 26) -> str:
    """A user's name as a label: on one line, and without its middle if it is long."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
