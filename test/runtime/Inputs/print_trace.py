"""Prints the events of a trace, and fails if it is not valid JSON."""

import json
import sys
from pathlib import Path

for event in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["traceEvents"]:
    assert event["ph"] == "X" and event["ts"] >= 0 and event["dur"] >= 0
    print(event["cat"], event["name"], event["args"]["line"], event["args"]["bytes"])
