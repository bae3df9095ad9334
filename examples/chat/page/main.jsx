// A stock useChat page. The transport is all that comes from Tailrace.

import { useChat } from "@ai-sdk/react";
import { generateId, isToolUIPart, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { useEffect, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { ChatTransport } from "tailrace";

const TOOL_STATES = {
  "approval-responded": "Decided.",
  "output-denied": "Denied.",
};

function Tool({ part, decide }) {
  const { order_id, dollars } = part.input ?? {};
  const button = (approved, label) => (
    <button type="button" onClick={() => decide({ id: part.approval.id, approved })}>
      {label}
    </button>
  );
  return (
    <p className="tool">
      Refund ${String(dollars)} for order {String(order_id)}?{" "}
      {part.state === "approval-requested" && decide ? (
        <>
          {button(true, "Approve")} {button(false, "Deny")}
        </>
      ) : (
        (part.output ?? part.errorText ?? TOOL_STATES[part.state])
      )}
    </p>
  );
}

function Message({ message, decide }) {
  const parts = message.parts.map((part, index) => {
    if (isToolUIPart(part)) return <Tool key={part.toolCallId} part={part} decide={decide} />;
    if (part.type !== "text") return null;
    // biome-ignore lint/suspicious/noArrayIndexKey: a text part has no id, and no state.
    return message.role === "user" ? part.text : <p key={index}>{part.text}</p>;
  });
  return (
    <div className={message.role}>
      {parts}
      {message.metadata?.error && <p className="note">{message.metadata.error}</p>}
    </div>
  );
}

function Conversation({ id, transcript }) {
  const transport = new ChatTransport({ chat: () => chat });
  const chat = useChat({
    id,
    transport,
    messages: transcript.messages,
    resume: transcript.status === "running",
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const [notice, setNotice] = useState(transcript.status === "ended" ? "This chat has ended." : "");

  const { messages, status, error } = chat;
  const last = messages.at(-1);
  const isBusy = status === "submitted" || status === "streaming";
  const send = (form) => void chat.sendMessage({ text: form.get("text") });
  const stop = () => transport.stop(id).catch((problem) => setNotice(problem.message));
  const isErrorShown = error?.message === last?.metadata?.error;
  return (
    <>
      <div role="log" aria-busy={isBusy}>
        {messages.map((it) => (
          <Message key={it.id} message={it} decide={it === last && chat.addToolApprovalResponse} />
        ))}
      </div>
      <p role="alert">{error && !isErrorShown ? error.message : notice}</p>
      <form action={send}>
        <input name="text" aria-label="Message" autoComplete="off" required />
        <button type="submit" disabled={isBusy}>
          Send
        </button>
        <button type="button" disabled={!isBusy} onClick={stop}>
          Stop
        </button>
        <button type="button" disabled={isBusy || !last} onClick={() => chat.regenerate()}>
          Regenerate
        </button>
      </form>
    </>
  );
}

function Loaded({ id }) {
  const [transcript, setTranscript] = useState(null);
  useEffect(() => {
    new ChatTransport().transcript(id).then(setTranscript, setTranscript);
  }, [id]);
  if (transcript instanceof Error) return <p role="alert">{transcript.message}</p>;
  return transcript && <Conversation id={id} transcript={transcript} />;
}

function watchAddress(onChange) {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

function Page({ model }) {
  const id = useSyncExternalStore(watchAddress, () => location.hash.slice(1));
  useEffect(() => {
    if (!id) location.replace(`#${generateId()}`);
  }, [id]);
  return (
    <>
      <header>
        <h1>Support</h1>
        <button type="button" onClick={() => location.assign(`#${generateId()}`)}>
          New chat
        </button>
      </header>
      <p id="model">
        {model === "stand-in" ? "A scripted stand-in answers here, not a model." : model}
      </p>
      {id && <Loaded key={id} id={id} />}
    </>
  );
}

const model = await (await fetch("model")).json();
createRoot(document.getElementById("root")).render(<Page model={model} />);
