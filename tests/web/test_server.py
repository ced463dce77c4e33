"""Who the server answers, and how the command starts and ends."""

import asyncio
import http.client
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from tests.web.serving import serving


@pytest.fixture(scope="module")
def address():
    with serving("not_scale", "--frames", 10) as address:
        yield urlsplit(address)


def get(address, target, **headers):
    with closing(http.client.HTTPConnection(address.hostname, address.port)) as connection:
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def answer_to(address, query, message, **headers):
    """The parts that the server sends in answer to one message."""

    async def ask():
        request = HTTPRequest(f"ws://{address.netloc}/socket?{query}", headers=headers)
        connection = await websocket_connect(request)
        await connection.write_message(message)
        while (reply := await connection.read_message()) and not json.loads(reply)["answers"]:
            pass
        connection.close()
        while reply and await connection.read_message():
            pass
        return reply and json.loads(reply)["parts"]

    return asyncio.run(ask())


def test_it_listens_on_loopback_and_answers_its_own_address(address):
    assert address.hostname == "127.0.0.1"
    status, page = get(address, f"/?{address.query}")
    assert status == 200
    assert "not_scale on" in page
    assert get(address, f"/?{address.query}", Host=f"localhost:{address.port}")[0] == 200


@pytest.mark.parametrize("query", ["", "token=", "token=wrong", "token=%ff%00"])
def test_a_request_without_the_token_is_refused(address, query):
    status, text = get(address, f"/?{query}")
    assert (status, "not_scale" in text) == (403, False)
    with pytest.raises(HTTPClientError, match="403"):
        answer_to(address, query, '{"do": "undo"}')


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "example.test"},
        {"Host": "localhost.example.test", "Origin": "http://localhost.example.test"},
    ],
    ids=str,
)
def test_another_origin_or_host_is_refused_even_with_the_token(address, headers):
    assert get(address, f"/?{address.query}", **headers)[0] == 403
    with pytest.raises(HTTPClientError, match="403"):
        answer_to(address, address.query, '{"do": "undo"}', **headers)


def test_it_serves_no_files(address):
    assert get(address, f"/../pyproject.toml?{address.query}") == (404, "There is no such page.")


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("{", "Invalid JSON"),
        ('{"do": "dance"}', "dance"),
        ('{"do": "tune", "fps": ""}', "there is no goal"),
        ('{"do": "type", "setting": "depth", "text": "[1"}', "depth"),
        ('{"do": "sweep", "settings": ["depth"], "values": [""]}', "a setting and its values"),
    ],
)
def test_a_bad_message_gets_a_sentence(address, message, words):
    assert words in answer_to(address, address.query, message)["alerts"]


def test_too_long_a_message_ends_the_connection(address):
    assert answer_to(address, address.query, json.dumps({"do": "export", "what": "x" * 70_000})) is None


def test_a_port_that_is_taken_is_one_error(socsim_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, out, err = socsim_command("serve", "dof", "--port", taken.getsockname()[1])
    assert (status, out) == (2, "")
    assert "cannot listen on this port" in err


def test_a_workload_that_cannot_run_is_one_error_and_no_page():
    with (
        pytest.raises(AssertionError, match=r"^error: .*TIOVX allows 15"),
        serving("dof", "--set", "depth=99"),
    ):
        pass
