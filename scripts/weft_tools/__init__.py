"""What the project's scripts and its lit configuration share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
