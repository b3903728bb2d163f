"""Starting and stopping the real command."""

import os
import re
import signal
import socket

from stanchion.sandbox.data_folder import data_folder
from stanchion.sandbox.emulator import emulator_session
from stanchion.sandbox.loopback import listen, url_of
from stanchion.store.tables import Key, Table
from tests.support.older_orders import TABLE, store_older_orders, store_sample
from tests.support.on_sale import Browser
from tests.support.sandbox import launched, running_processes, wait_for
from tests.support.stack import ok


def startup_error(*arguments):
    with launched(*arguments) as sandbox:
        assert sandbox.wait() == 1
        assert "Traceback" not in sandbox.output
        return sandbox.output


def test_a_busy_port_is_named_before_anything_starts(tmp_path):
    with listen() as taken:
        port = taken.getsockname()[1]
        error = startup_error("--port", port, "--data", tmp_path / "data")
    assert f"Port {port} on 127.0.0.1 is already in use" in error
    assert not (tmp_path / "data").exists()


def test_a_mistake_in_the_configuration_is_named_before_anything_starts(tmp_path):
    config = tmp_path / "tour.toml"
    config.write_text('[[events]]\nid = "tour"\nname = "Tour"\nwaiting_rom = true\n')
    error = startup_error("--config", config, "--data", tmp_path / "data")
    assert "tour.toml" in error
    assert "waiting_rom" in error
    assert not (tmp_path / "data").exists()


def test_a_data_folder_serves_one_sandbox_at_a_time(tmp_path):
    with data_folder(tmp_path):
        assert f"Another sandbox is using {tmp_path}" in startup_error("--data", tmp_path)


def test_an_endpoint_that_does_not_answer_is_named():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert f"the emulator at {url_of(not_listening)}" in startup_error(
            "--endpoint", url_of(not_listening)
        )


def paid_at(sandbox):
    rails = ok(sandbox.http.get("/info"))["payment"]["rails"]
    return {rail["network"]: rail["payTo"] for rail in rails}


def test_the_line_the_opening_and_the_keys_outlast_every_kind_of_stop(tmp_path):
    data = tmp_path / "my data"
    with launched("--data", data, "--clock", "2030-06-01T14:00:00Z") as first:
        keys = first.keys()
        early = Browser(first.http, "midnight-tour", "an-early-browser")
        early.join()
        first.advance(60)
        admitted = early.poll()
        token = ok(first.http.post("/join", json={"queue": "takeaway", "name": "Guest"}))["token"]
        addresses = paid_at(first)
        emulator = first.emulator_pid()
        assert first.stop(signal.SIGINT) == 0
        assert emulator not in running_processes()
        assert not list(first.scratch.iterdir())
        assert (data / "clock").read_text() == "2030-06-01T14:01:00.000Z"

    with launched("--data", data) as interrupted:
        emulator = interrupted.emulator_pid()
        assert interrupted.stop(signal.SIGTERM) == 0
        assert emulator not in running_processes()
        assert interrupted.output == ""

    with launched("--data", data, "--clock", "2030-06-01T14:01:00Z") as killed:
        late = Browser(killed.http, "midnight-tour", "a-late-browser")
        late.join()
        emulator = killed.emulator_pid()
        killed.stop(signal.SIGKILL)
        wait_for(lambda: emulator not in running_processes())

    with launched("--data", data, "--clock", "2030-06-01T14:01:00Z") as last:
        early.http = late.http = last.http
        assert early.poll()["pass_expires_at"] == admitted["pass_expires_at"] is not None
        assert late.poll()["opens_at"] == "2030-06-01T14:01:00.000Z"
        assert last.keys() == keys
        assert ok(last.http.get(f"/position/{token}"))["position"] == 1
        assert paid_at(last) == addresses
        ok(last.client(last.key()).get("/v1/events/midnight-tour"))


def test_a_line_that_moved_under_an_advanced_clock_moves_on_after_a_restart(tmp_path):
    config = tmp_path / "tour.toml"
    config.write_text(
        '[[events]]\nid = "tour"\nname = "Tour"\nwaiting_room = true\nwaiting_room_rate = 1\n'
        'ticket_types = [{ id = "floor", name = "Floor", price = "1", capacity = 9 }]\n'
    )

    def is_admitted_within_a_minute(sandbox, session_key):
        browser = Browser(sandbox.http, "tour", session_key)
        browser.join()
        sandbox.advance(60)
        return browser.poll()["pass_expires_at"] is not None

    with launched("--config", config, "--data", tmp_path / "data") as first:
        assert re.search(r"^Warning: .*environment", first.startup_message, re.MULTILINE)
        first.advance(86_400)
        assert is_admitted_within_a_minute(first, "the-first-browser")
    with launched("--config", config, "--data", tmp_path / "data") as second:
        assert "The clock goes on from" in second.startup_message
        assert is_admitted_within_a_minute(second, "the-second-browser")


def test_an_earlier_releases_orders_are_listed_from_the_start_under_a_frozen_clock(tmp_path):
    arguments = ("--data", tmp_path, "--clock", "2030-06-01T15:00:00Z")
    with launched(*arguments) as earlier:
        client = emulator_session().client("dynamodb", endpoint_url=earlier.endpoint)
        client.delete_item(TableName=TABLE, Key=Key(Table.STATE, "order-migration").attributes)
        store_sample(client, "event")
        older = store_older_orders(client, range(3))
    with launched(*arguments) as upgraded:
        page = ok(upgraded.client(upgraded.key()).get("/v1/events/tour/orders"))
        assert sorted(order["id"] for order in page["data"]) == older


def test_the_sandbox_ends_when_its_emulator_dies():
    with launched() as sandbox:
        emulator = sandbox.emulator_pid()
        os.kill(emulator, signal.SIGKILL)
        assert sandbox.wait() == 1
        assert "The emulator stopped by itself" in sandbox.output


def test_a_managers_edits_outlast_a_restart_which_applies_the_file_again(tmp_path):
    harbor = "/v1/locations/str_harbor"
    edits = {
        "tables": [{"id": "t1", "retired": True}, {"id": "added", "seats": 8}],
        "combinations": [["t2", "added"]],
        "hours": "Fr 17:00-01:00",
        "texts": {"en": {"confirmed": "Lovely."}},
    }
    with launched("--data", tmp_path) as first:
        edited = ok(first.client(first.key()).patch(harbor, json=edits))

    with launched("--data", tmp_path) as second:
        door = {"door_url": f"{second.url}/waitlist/str_harbor"}
        assert ok(second.client(second.key()).get(harbor)) == edited | door
