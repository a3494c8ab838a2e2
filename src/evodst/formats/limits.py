"""The most that an input may hold. docs/limits.md lists these, beside those of archives, replies and the server."""

MB = 10**6

MAX_TEXT_BYTES = 20 * MB
"""A file that people write: a domain, its values, a file to import, constraints or a list of calls."""
MAX_CALL_BYTES = 32 * MB
"""One call: a line of dialogues, a DSTC log or a saved state."""
MAX_SESSION_BYTES = 256 * MB
"""One call's beliefs, which may hold a long joint list for each turn."""
MAX_CORPUS_BYTES = 4_000 * MB
"""Many calls in one `.json` file, which is held in memory."""
MAX_ROW_BYTES = 1 * MB
"""A line of CSV."""
MAX_COLUMNS = 5_000

MAX_NESTING = 32
MAX_ITEMS = 1_000_000
"""Keys, values, lists and mappings in a file that people write."""
MAX_EXPANDED_BYTES = 100 * MB
"""Of a YAML file with its aliases written out."""

MAX_TURNS = 100_000
MAX_HYPOTHESES = 1_000
MAX_ACTS = 10_000
MAX_CHARACTERS = 20_000
"""Of a prompt or of one hypothesis."""


def past(limit: int, unit: str) -> str:
    """The cause, in the words that every refusal uses."""
    return f"past the limit of {limit // MB:,} MB" if unit == "bytes" else f"past the limit of {limit:,} {unit}"
