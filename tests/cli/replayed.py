from tailrace import Plugin, workflow
from tailrace.codecs import AesGcmCodec

SEALED = Plugin(codecs=[AesGcmCodec({"test": bytes(32)})])


@workflow.defn
class Naps:
    @workflow.run
    async def run(self, count: int, word: str = "") -> str:
        for _ in range(count):
            await workflow.sleep("1ms")
        return word

    @workflow.update
    def total(self, first: int, second: int) -> int:
        return first + second


@workflow.defn
class Reader:
    @workflow.run
    async def run(self) -> None:
        await workflow.standalone_stream("s").read()
