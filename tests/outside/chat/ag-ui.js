// The real AG-UI client. With `stream` in the address it reads that route, and otherwise chat_router.

import { HttpAgent, randomUUID } from "@ag-ui/client";

const { id, stream } = Object.fromEntries(new URLSearchParams(location.search));
const transcript = stream
  ? { messages: [], runId: "run" }
  : await (await fetch(`/api/chat/${id}?protocol=ag-ui`)).json();
const url = stream ? `${stream}/ag-ui` : "/api/chat/ag-ui";
const agent = new HttpAgent({ url, threadId: id, initialMessages: transcript.messages });

document.body.innerHTML = '<p id="text"></p><p id="state"></p><p id="error"></p>';
window.statuses = [];

function show(name, text) {
  document.getElementById(name).textContent = text;
  if (name === "state" && text !== statuses.at(-1)) statuses.push(text);
}

const showMessages = ({ messages }) => show("text", messages.map((it) => it.content).join(" "));
const OUTCOMES = { success: "finished", interrupt: "waiting", cancelled: "canceled" };

/** HttpAgent never resumes, so this repeats the run until it has an ending. */
async function run(parameters) {
  show("state", "running");
  let ending;
  const subscriber = {
    onMessagesChanged: showMessages,
    onRunFinishedEvent({ outcome }) {
      ending = OUTCOMES[outcome];
    },
    onRunErrorEvent({ event }) {
      if (event.code === "interrupted") return;
      ending = "failed";
      show("error", event.message);
    },
  };
  while (!ending) {
    await agent.runAgent(parameters, subscriber).catch((error) => {
      if (!(error instanceof TypeError)) throw error;
    });
    if (!ending) await new Promise((resolve) => setTimeout(resolve, 200));
  }
  show("state", ending);
}

window.say = (content) => {
  agent.addMessage({ id: randomUUID(), role: "user", content });
  return run({ runId: randomUUID() });
};
window.decide = (approved) => {
  const interruptId = agent.pendingInterrupts[0].id;
  const resume = [{ interruptId, status: "resolved", payload: { approved } }];
  return run({ runId: randomUUID(), resume });
};
window.regenerate = () => {
  const { messages } = agent;
  agent.setMessages(messages.slice(0, messages.findLastIndex((it) => it.role === "user") + 1));
  return run({ runId: randomUUID() });
};

showMessages(agent);
if (transcript.runId) run({ runId: transcript.runId });
else show("state", "finished");
