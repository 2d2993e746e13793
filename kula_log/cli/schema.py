from kula_log.cli.terminal import say_json
from kula_log.formats.json.lines import json_schema

EXAMPLES = ("kula schema > kula-log.schema.json",)


def command() -> None:
    """Print the JSON Schema of a line of a .jsonl log."""
    say_json(json_schema())
