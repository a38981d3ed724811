"""The commands and settings that the manual shows are ones that the program takes."""

import re

import typer
import yaml

from bench_pipeline.cli import app
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.systems import SystemsFile
from bench_pipeline.config.yaml_file import load_model
from bench_pipeline_tests.manual.pages import PAGES, blocks


def commands_shown():
    for page in PAGES:
        in_prose = re.findall(r"`(bench-pipeline [^`]+)`", page.read_text(encoding="utf-8"))
        in_blocks = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
        for line in in_prose + in_blocks:
            if found := re.match(r"bench-pipeline ([a-z]+)(.*)", line, re.DOTALL):
                unquoted = re.sub(r'"[^"]*"', "", found[2])
                yield page.name, found[1], re.findall(r"(?<=\s)--?[a-z][a-z-]*", unquoted)


def test_every_command_and_flag_exists():
    commands = typer.main.get_command(app).commands
    journal_header = ("architecture.md", "journal", [])
    shown = [one for one in commands_shown() if one != journal_header]
    assert len(shown) > 50
    for page, name, flags in shown:
        assert name in commands, page
        taken = {flag for option in commands[name].params for flag in option.opts}
        assert set(flags) <= taken, (page, name)


def test_every_example_of_settings_is_valid(tmp_path):
    of_other_files = ("# at the end of", "# .github", "version: 1", "resources:")
    examples = [
        (page.name, text)
        for page in PAGES
        for text in blocks(page, "yaml")
        if not text.startswith(of_other_files)
    ]
    assert len(examples) > 20
    for page, text in examples:
        keys = yaml.safe_load(text)
        if isinstance(keys.get("systems"), dict):
            (tmp_path / "systems.yaml").write_text(text, encoding="utf-8")
            assert load_model(SystemsFile, tmp_path / "systems.yaml").systems
        else:
            assert set(keys) <= set(Benchmark.model_fields), page
