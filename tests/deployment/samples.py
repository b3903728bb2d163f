"""The sample events, made ready to replay."""

import json
import re
from importlib import import_module

from tests.support.template import ROOT, functions

EVENTS = ROOT / "events"


def module_of(function):
    return function.properties["Handler"].rpartition(".")[0]


def feature_of(module):
    return re.sub("_(jobs|payments|refunds|mcp)$", "", module)


def prepare_sample(stack, name):
    """Stores what a function's sample needs, and returns it with its placeholders filled in."""
    setup = import_module(
        f"tests.deployment.sample_setup.{feature_of(module_of(functions()[name]))}"
    )
    text = (EVENTS / f"{name}.json").read_text()
    for placeholder, value in getattr(setup, name, setup.set_up)(stack).items():
        text = text.replace(placeholder, value)
    return json.loads(text)
