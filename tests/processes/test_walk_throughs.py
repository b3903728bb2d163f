"""The manual's `curl` examples, run as written against one real sandbox."""

import os
import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from tests.docs.manual import PAGES, ROOT, Page
from tests.support.sandbox import STANCHION, launched

WITH_OUTPUT = [
    *("waiting-room", "tickets", "orders", "paid-queue"),
    *("build-an-agent", "waitlist", "replies", "delivery"),
]
"""These show what their examples print. In the others, every request must succeed."""
WITHOUT_OUTPUT = ["README", "sandbox"]

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq"
)


@pytest.fixture(scope="module")
def sandbox():
    with launched("--clock", "2030-06-01T14:59:00Z") as sandbox:
        yield sandbox


def walk_through(name, commands="curl "):
    """A page's blocks that match `commands` as one script, and the output shown under them."""
    (page,) = (Page(path) for path in PAGES if path.stem == name)
    script = shown = ""
    for block, following in pairwise([*page.tokens, None]):
        if block.info == "sh" and re.search(commands, block.content):
            script += block.content
            shown += following.content if following and following.info == "text" else ""
    assert "127.0.0.1:4025" in script, f"{name} has no example for the sandbox"
    return script, shown


def run(script, sandbox, folder, *curl_options):
    """Whatever address the script names, curl connects to this sandbox."""
    settings = [f'connect-to = "::{urlsplit(sandbox.url).netloc}"', *curl_options]
    (folder / ".curlrc").write_text("\n".join(settings) + "\n")
    return subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "CURL_HOME": str(folder)},
        capture_output=True,
        text=True,
    )


def test_every_walk_through_does_what_its_page_shows(sandbox, tmp_path):
    for name in WITH_OUTPUT:
        script, shown = walk_through(name)
        ran = run(script, sandbox, tmp_path)
        assert (ran.stdout, ran.stderr, ran.returncode) == (shown, "", 0), name

    for name in WITHOUT_OUTPUT:
        script, _ = walk_through(name)
        ran = run(script, sandbox, tmp_path, "fail")
        assert ran.returncode == 0, f"{name}: {ran.stderr}"

    # The control: a refused request does end a script.
    mistaken = walk_through("sandbox")[0].replace("midnight-tour", "no-such-event")
    assert "404" in run(mistaken, sandbox, tmp_path, "fail").stderr


def test_the_sale_day_guide_removes_an_address_and_reports(sandbox, tmp_path):
    setup, *rest = Page(ROOT / "docs/guides/sale-day.md").blocks("sh")
    event = """api -X PUT $EVENT -d '{"name": "Sale day", "waiting_room": true}'\n"""
    command = f'stanchion() {{ {shlex.quote(STANCHION)} "$@" --endpoint {sandbox.endpoint}; }}\n'
    script = "".join([command, setup, event, *rest])

    ran = run(script.replace("midnight-tour", "sale-day"), sandbox, tmp_path)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert '"removed":true' in ran.stdout
    assert (tmp_path / "sale-day-report.html").exists()
    assert "order_id" in (tmp_path / "orders.csv").read_text(encoding="utf-8")


def test_the_first_sale_guide_sells_a_ticket_from_its_own_configuration(sandbox, tmp_path):
    (configuration,) = Page(ROOT / "docs/guides/first-sale.md").blocks("toml")
    (tmp_path / "stanchion.toml").write_text(configuration, encoding="utf-8")
    script, shown = walk_through("first-sale", "curl |stanchion (apply|keys create) ")
    # Without `--endpoint`, the guide's commands would call AWS.
    command = f'stanchion() {{ {shlex.quote(STANCHION)} "$@" --endpoint {sandbox.endpoint}; }}\n'

    ran = run(command + script, sandbox, tmp_path, "fail")

    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.partition(f"at {sandbox.endpoint}.\n")[2] == shown


def test_the_first_night_guide_quotes_a_party_from_its_own_configuration(sandbox, tmp_path):
    configuration, *_ = Page(ROOT / "docs/guides/first-night.md").blocks("toml")
    (tmp_path / "stanchion.toml").write_text(configuration, encoding="utf-8")
    script, shown = walk_through("first-night", "curl |stanchion apply ")
    command = f'stanchion() {{ {shlex.quote(STANCHION)} "$@" --endpoint {sandbox.endpoint}; }}\n'

    ran = run(command + script, sandbox, tmp_path, "fail")

    assert ran.returncode == 0, ran.stderr
    assert "texts.en.table_ready: 1 part" in ran.stdout
    assert ran.stdout.partition(f"at {sandbox.endpoint}.\n")[2] == shown


def test_the_first_day_guide_quotes_a_haircut_from_its_own_configuration(sandbox, tmp_path):
    (configuration,) = Page(ROOT / "docs/guides/first-day.md").blocks("toml")
    (tmp_path / "stanchion.toml").write_text(configuration, encoding="utf-8")
    script, shown = walk_through("first-day", "curl |stanchion apply ")
    command = f'stanchion() {{ {shlex.quote(STANCHION)} "$@" --endpoint {sandbox.endpoint}; }}\n'

    ran = run(command + script, sandbox, tmp_path, "fail")

    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.endswith(f"\n{shown}")


def test_the_presale_guide_sells_the_general_sales_stock_to_a_member(sandbox, tmp_path):
    page = Page(ROOT / "docs/guides/presale.md")
    for name, kind in {"stanchion.toml": "toml", "members.csv": "csv"}.items():
        (tmp_path / name).write_text("".join(page.blocks(kind)), encoding="utf-8")
    script, shown = walk_through("presale", "curl |stanchion ")
    # Without `--endpoint`, the guide's commands would call AWS. `invite` calls nothing.
    stanchion = f'{shlex.quote(STANCHION)} "$@"'
    command = (
        f'stanchion() {{ if [ "$1" = invite ]; then {stanchion}; '
        f"else {stanchion} --endpoint {sandbox.endpoint}; fi; }}\n"
    )

    ran = run(command + script, sandbox, tmp_path)

    assert ran.returncode == 0, ran.stderr
    printed = ran.stdout.partition(f"at {sandbox.endpoint}.\n")[2]
    assert re.sub("'[a-z2-7]{16}'", "'…'", printed) == shown
