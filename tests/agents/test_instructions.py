"""`/skill.md` and `/llms.txt` are followed to the letter."""

import re
import shlex

import pytest
import yaml
from markdown_it import MarkdownIt

from stanchion.paid_queue.rules.callback import CallbackType
from tests.paid_queue.paid_counter import PRICE, PaidCounter
from tests.support.chains import PAY_TO, decode
from tests.support.restaurant import PHONE, Restaurant
from tests.support.stack import ok

KEY = "key-4c7e19a0b35d82f6"


def read(stack, path="/skill.md"):
    answer = stack.http.get(path)
    assert answer.status_code == 200
    return answer.text


def commands(stack, heading):
    """The `curl` commands under a heading, up to the next."""
    section = re.split("^#+ ", read(stack).partition(f"# {heading}\n")[2], flags=re.M)[0]
    return [each.content for each in MarkdownIt().parse(section) if each.info == "sh"]


def curl(stack, command, headers=None, **placeholders):
    for name, value in placeholders.items():
        command = command.replace(name, value)
    _, *words = shlex.split(command)
    (url,) = (word for word in words if word.startswith("https://"))
    words.remove(url)
    options = dict(zip(words[::2], words[1::2], strict=True))
    assert set(options) <= {"-X", "-H", "-d"}
    sent = dict([options["-H"].split(": ")] if "-H" in options else []) | (headers or {})
    method = options.get("-X", "POST" if "-d" in options else "GET")
    return stack.http.request(method, url, headers=sent, content=options.get("-d"))


@pytest.mark.parametrize("ending", ["leave", "claim"])
def test_following_the_skill_buys_a_place_and_gets_the_hold_back(counter, stack, ending):
    see, join, follow, leave = commands(stack, "Queues")
    (claim,) = commands(stack, "Paying the hold")
    assert ok(curl(stack, see))["queues"][0]["acceptingJoins"]
    challenge = decode(curl(stack, join, KEY=KEY).headers["PAYMENT-REQUIRED"])
    for terms in challenge["accepts"]:
        assert f"(`{terms['network']}`), to `{terms['payTo']}`" in read(stack)

    ticket = ok(curl(stack, join, counter.sign_payment().headers(2), KEY=KEY))

    assert ok(curl(stack, join, KEY=KEY)) == ticket
    stack.advance(minutes=int(re.search(r"unserved (\d+) minutes", read(stack))[1]), seconds=1)
    assert ok(curl(stack, follow, TOKEN=ticket["token"]))["refund"]["due"]
    ok(curl(stack, leave if ending == "leave" else claim, TOKEN=ticket["token"]))
    stack.deliver()
    assert counter.audit() == {"kept": 0, "refunded": PRICE, "owed": 0}


def test_following_the_skill_holds_a_table(stack):
    restaurant = Restaurant(stack, public_join=True)
    see, join, follow, come, leave = commands(stack, "Restaurants")
    assert ok(curl(stack, see))["open"]
    link = ok(curl(stack, join, PHONE=PHONE, KEY=KEY), 201)["guest_url"]

    restaurant.act("notify", restaurant.get("waitlist")["entries"][0])

    steps = (ok(curl(stack, each, GUEST_URL=link))["status"] for each in (follow, come, leave))
    assert list(steps) == ["notified", "on_my_way", "removed_by_guest"]


def test_following_llms_txt_joins_both_kinds_of_line_and_its_links_open(stack, fake):
    PaidCounter(stack, fake, price="$0")
    Restaurant(stack, public_join=True)
    text = read(stack, "/llms.txt")
    ids = re.findall(r"^- `(\w+)`", text, re.M)
    joins = re.findall(r"`POST (\S+)` with `(.+?)`", text)

    def join(id, url, body):
        for name, value in {"ID": id, "NAME": "Ada", "PHONE": PHONE}.items():
            body = body.replace(name, f'"{value}"')
        return stack.http.post(url.replace("ID", id), content=body).json()

    ticket, party = (join(id, *request) for id, request in zip(ids, joins, strict=True))
    assert (ticket["position"], party["position"]) == (1, 1)
    steps = re.findall(r"`(GET|POST) (\S+TOKEN)`", text)
    answers = (stack.http.request(how, url.replace("TOKEN", ticket["token"])) for how, url in steps)
    assert [ok(each)["status"] for each in answers] == ["waiting", "left"]
    links = re.findall(r"\]\((.+?)\)", text)
    assert [stack.http.get(link).status_code for link in links] == [200, 200]


def test_the_skill_names_exactly_the_tools_and_the_callbacks(counter, mcp, stack):
    Restaurant(stack, public_join=True)
    text = read(stack)
    assert set(re.findall(r"tool (?:is )?`(\w+)`", text)) == set(mcp.tools())
    assert set(re.findall(r"^\| `(\w+\.\w+)`", text, re.M)) == set(CallbackType)


@pytest.mark.parametrize("path", ["/skill.md", "/llms.txt"])
def test_a_change_to_the_configuration_shows_at_once(counter, stack, path):
    assert "The hold is $0.01." in read(stack, path)
    counter.set_price("$2.50")
    assert "The hold is $2.50." in read(stack, path)
    counter.set_price("$0")
    assert "`desk`: Desk. Free." in read(stack, path)
    assert PAY_TO["solana"] not in read(stack, path)


@pytest.mark.parametrize("path", ["/skill.md", "/llms.txt"])
def test_only_what_can_be_joined_is_named(counter, stack, path):
    Restaurant(stack, public_join=True)
    Restaurant(stack, "private")
    assert re.findall(r"^- `([a-z]+)`:", read(stack, path), re.M) == ["desk", "harbor"]

    stack.restart(stanchion_waitlist=False)
    assert "harbor" not in read(stack, path).lower()
    stack.restart(stanchion_waitlist=True, stanchion_paid_queue=False)
    assert not re.search("desk|Corner Counter|x402", read(stack, path))


def test_a_stack_with_nothing_configured_says_so(stack):
    assert "Nothing can be joined" in read(stack)


def test_a_name_stays_text(counter, stack):
    name = '[Joe\'s](https://x.example) <b>"$bar": *1* #2'
    counter.configure(f"[venue]\nname = '''{name}'''")
    _, front_matter, body = read(stack).split("---\n", 2)

    assert name in yaml.safe_load(front_matter)["description"]
    title = MarkdownIt().parse(body)[1]
    assert [(each.type, each.content) for each in title.children] == [("text", name)]
