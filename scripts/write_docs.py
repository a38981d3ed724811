"""Writes the generated references and JSON Schemas, and adds new names to the public surface."""

from scripts import ROOT
from scripts.references import generated_files
from scripts.surface import PROMISED, promised, surface

if __name__ == "__main__":
    for name, content in generated_files().items():
        (ROOT / name).write_text(content, encoding="utf-8", newline="\n")
    PROMISED.write_text("\n".join(sorted(promised() | surface())) + "\n", "utf-8", newline="\n")
