"""format-1/ holds what `hatchwash presets NAME` printed in version 0.1.0; all but ink.ini without the comments."""

import configparser
from pathlib import Path

import pytest

from program import run_hatchwash

STORED_PRESETS = sorted((Path(__file__).parent / "format-1").glob("*.ini"))


def parse_preset(text):
    parser = configparser.ConfigParser(inline_comment_prefixes=";", interpolation=None)
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


def list_layers(sections):
    return [name for name, keys in sections.items() if "enabled" in keys]


def test_all_twelve_are_stored():
    assert len(STORED_PRESETS) == 12


@pytest.mark.parametrize("path", STORED_PRESETS, ids=lambda path: path.stem)
def test_stored_preset_keeps_every_value_and_its_layer_order(path):
    stored = parse_preset(path.read_text())
    loaded = parse_preset(run_hatchwash("presets", path).stdout)
    assert {name: {key: loaded[name][key] for key in keys} for name, keys in stored.items()} == stored
    assert list_layers(loaded) == list_layers(stored)
