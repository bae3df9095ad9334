"""Ships every order in a standalone stream, once each and in order, however many there are."""

from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from tailrace import ActivityError, ApplicationError, activity, workflow

# Small, to show continue-as-new at work. The server's suggestion alone is enough in production.
MAX_ORDERS_PER_RUN = 2


class Order(BaseModel):
    id: str
    item: str


@dataclass
class Shipment:
    order_id: str
    outcome: str


@dataclass
class Progress:
    stream_id: str
    shipped: int = 0


@activity.defn
async def ship(order: Order) -> str:
    # An activity can run twice, so a real carrier would be given order.id as an idempotency key.
    if order.item == "unicorn":
        raise ApplicationError("out of stock", non_retryable=True)
    return f"{order.item} shipped"


@workflow.defn
class Pipeline:
    @workflow.run
    async def run(self, progress: Progress) -> int:
        handled = 0
        # After continue-as-new, this goes on from the first order that no run has taken.
        async for record in workflow.standalone_stream(progress.stream_id).subscribe():
            if record.kind != "data":
                continue
            progress.shipped += await self.handle(record.body)
            handled += 1
            if handled == MAX_ORDERS_PER_RUN or workflow.info().continue_as_new_suggested:
                workflow.continue_as_new(progress)
        return progress.shipped

    async def handle(self, body: object) -> bool:
        try:
            order = Order.model_validate(body)
        except ValidationError:
            # Uncaught, this would hold up every order behind it.
            workflow.stream("malformed").publish(body)
            return False
        shipments = workflow.stream("shipments")
        try:
            outcome = await workflow.execute_activity(ship, order, start_to_close_timeout="1m")
        except ActivityError as error:
            shipments.publish(Shipment(order.id, f"not shipped: {error.cause}"))
            return False
        shipments.publish(Shipment(order.id, outcome))
        return True
