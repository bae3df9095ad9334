// Starts a workflow, is its worker and follows its stream, with the generated client alone.
// It prints what it reads, and waits for a line on stdin before it writes each later word.

import { client } from "./tailrace/client.gen.js";
import * as tailrace from "./tailrace/index.js";
import type { Command, HistoryEvent } from "./tailrace/index.js";

declare const process: {
  argv: string[];
  stdin: { once(event: "data", listener: () => void): void };
};

const [baseUrl, namespace, auth] = process.argv.slice(2);
client.setConfig({ baseUrl, auth });

const queue = { namespace, task_queue: "shout" };
const workflow = { namespace, workflow_id: "shouts/50% #1?" };
const output = { ...workflow, stream_name: "output" };
const throwOnError = true;

function decide(event: HistoryEvent): Command[] {
  switch (event.type) {
    case "WorkflowExecutionStarted":
      // @ts-expect-error The tag narrows the union, so another event's field is refused.
      event.timer_id;
      return [
        {
          type: "ScheduleActivityTask",
          activity_id: `shout-${event.event_id.toFixed()}`,
          activity_type: "shout",
          input: event.input,
          start_to_close_timeout: "5m",
        },
      ];
    case "ActivityTaskCompleted":
      return [{ type: "CompleteWorkflowExecution", result: event.result }];
    default:
      return [];
  }
}

async function runWorkflowTask() {
  const body = { wait: "30s", history: "new" } as const;
  const { data } = await tailrace.pollWorkflowTaskQueue({ path: queue, body, throwOnError });
  const [{ task_token, events }] = data.tasks;
  await tailrace.respondWorkflowTaskCompleted({
    path: { namespace },
    body: { task_token, commands: events.flatMap(decide) },
    throwOnError,
  });
}

function pause() {
  console.log("paused");
  return new Promise<void>((resolve) => process.stdin.once("data", resolve));
}

async function runActivityTask() {
  const body = { wait: "30s" };
  const { data } = await tailrace.pollActivityTaskQueue({ path: queue, body, throwOnError });
  const [{ task_token, input }] = data.tasks;
  const words = String(input).toUpperCase().split(" ");
  for (const [sequence, word] of words.entries()) {
    if (sequence > 0) await pause();
    await tailrace.addWorkflowMessages({
      path: output,
      body: { task_token, sequence, records: [{ body: word }] },
      throwOnError,
    });
  }
  await tailrace.respondActivityTaskCompleted({
    path: { namespace },
    body: { task_token, result: words.length },
    throwOnError,
  });
}

async function work() {
  await runWorkflowTask();
  await runActivityTask();
  await runWorkflowTask();
}

async function read() {
  const { stream } = await tailrace.pollWorkflowMessagesSse({
    path: output,
    sseMaxRetryDelay: 100,
  });
  for await (const record of stream) {
    if (record?.kind === "data") console.log(record.offset, record.body);
    if (record?.kind === "close") console.log(record.offset, record.status, record.result);
  }
}

const body = { workflow_type: "Shout", task_queue: "shout", input: "one two three" };
await tailrace.startWorkflowExecution({ path: workflow, body, throwOnError });
const { error } = await tailrace.startWorkflowExecution({ path: workflow, body });
console.log(error?.reason);
await Promise.all([work(), read()]);
