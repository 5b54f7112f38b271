"""Host an agent as Kaggle does: `python kaggle_referee.py MAIN`, one JSON call a line on stdin."""

import json
import sys
from typing import Any

if __name__ == "__main__":
    namespace: dict[str, Any] = {}
    with open(sys.argv[1], encoding="utf-8") as main:
        exec(compile(main.read(), sys.argv[1], "exec"), namespace)
    agent = [value for value in namespace.values() if callable(value)][-1]
    for line in sys.stdin:
        print(repr(agent(*json.loads(line))), flush=True)
