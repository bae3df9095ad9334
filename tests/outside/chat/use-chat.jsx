// The real useChat. With `stream` in the address it reads that route, and otherwise chat_router.

import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { createRoot } from "react-dom/client";
import { ChatTransport } from "tailrace";

const { id, version, stream, stock, api } = Object.fromEntries(
  new URLSearchParams(location.search),
);
const streamUrl = stream && (() => `${stream}/ai-sdk?version=${version}`);
const withoutRouter = { status: api ? "idle" : "running" };
const transcript = stream ? withoutRouter : await new ChatTransport().transcript(id);
window.statuses = [];

function Page() {
  const transport = stock
    ? new DefaultChatTransport({ api: `/api/chat?version=${version}` })
    : new ChatTransport({ chat: () => chat, version, streamUrl, api });
  const chat = useChat({
    id,
    transport,
    messages: transcript.messages,
    resume: transcript.status === "running",
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const parts = chat.messages.flatMap((message) => message.parts);
  const asking = parts.find((part) => part.state === "approval-requested");
  const states = { error: "failed", ready: asking ? "waiting" : "finished" };
  const state = states[chat.status] ?? "running";
  if (state !== statuses.at(-1)) statuses.push(state);
  window.chat = chat;
  window.say = (text) => chat.sendMessage({ text });
  window.decide = (approved) => chat.addToolApprovalResponse({ id: asking.approval.id, approved });
  window.regenerate = () => chat.regenerate();
  return (
    <>
      <p id="text">{parts.map((part) => part.text ?? part.output ?? "").join(" ")}</p>
      <p id="state">{state}</p>
      <p id="error">{chat.error?.message}</p>
    </>
  );
}

createRoot(document.body).render(<Page />);
