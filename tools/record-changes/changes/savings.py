"""Asks nodefit which nodes can go."""

import json
import os
import subprocess
from pathlib import Path

from .model import Drain


def planned_drain(snapshot: Path) -> Drain:
    """The nodes of the plan's `kubectl drain` commands, in their order."""
    command = [os.environ.get("NODEFIT", "nodefit"), "savings", str(snapshot), "--output", "json"]
    plan = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    nodes = [line.split()[2] for line in plan["commands"] if line.startswith("kubectl drain ")]
    if not nodes:
        raise ValueError("the plan drains no node")
    return Drain(nodes)
