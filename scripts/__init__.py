"""What writes the generated files of this repository. `make docs` runs it."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
