from datetime import UTC, datetime, timedelta

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from standardwebhooks import Webhook

from tailrace import Client, Worker
from tests.support.pages import ROOT, run_page

SECRET = "whsec_c2VjcmV0IGZvciB0ZXN0cw=="


def test_its_readme_ships_each_order_once_and_hears_of_it_by_webhook(start_server, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    server = start_server("--callback-allow", "http://127.0.0.1:*")
    assert run_page("examples/orders/README.md", server, tmp_path)


async def test_a_malformed_order_is_set_aside_and_holds_up_no_other(api, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/orders")
    from pipeline import Pipeline, Progress, ship

    async with (
        Client(api.server_url, namespace=api.namespace) as client,
        Worker(client, task_queue="q", workflows=[Pipeline], activities=[ship]),
    ):
        orders = await client.create_stream("s")
        await orders.append({"id": 7}, {"id": "A1", "item": "book"})
        await orders.close()
        pipeline = await client.start_workflow(Pipeline.run, Progress("s"), id="p", task_queue="q")
        assert await pipeline.result() == 1
        assert (await pipeline.stream("malformed").transcript()).bodies == [{"id": 7}]


async def test_the_receiver_takes_only_fresh_signed_posts_and_acts_once(api, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "examples/orders")
    from pipeline import Shipment
    from webhook import Receiver

    def signed(secret=SECRET, body="{}", age=timedelta(0)):
        time = datetime.now(UTC) - age
        return {
            "Webhook-Id": "1",
            "Webhook-Timestamp": str(int(time.timestamp())),
            "Webhook-Signature": Webhook(secret).sign("1", time, body),
        }

    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": {"order_id": "A1", "outcome": "sent"}}])
    async with Client(api.server_url, namespace=api.namespace) as client:
        app = web.Application()
        app.router.add_post("/", Receiver(client.stream("s", body_type=Shipment), SECRET).receive)
        async with TestClient(TestServer(app)) as http:
            for headers in (
                {},
                signed() | {"Webhook-Signature": "nonsense"},
                signed(secret="whsec_b3RoZXI="),
                signed(body='{"counter": 2}'),
                signed(age=timedelta(hours=1)),
            ):
                assert (await http.post("/", data="{}", headers=headers)).status == 401
            assert capsys.readouterr().out == ""
            for _ in range(2):
                assert (await http.post("/", data="{}", headers=signed())).status == 204
    assert capsys.readouterr().out == "webhook: order A1, sent\n"
