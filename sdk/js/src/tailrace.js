// Follows Tailrace streams from a web page, through restarts, retries and expiring tokens.
//
//   import { follow } from "http://127.0.0.1:7280/ui/tailrace.js";
//
//   const stream = follow("workflows/chat-1/streams/output", {
//     onChange: ({ records }) => (answer.textContent = records.map((it) => it.body).join("")),
//   });
//   const { status, result } = await stream.done;

export { ChatTransport } from "./chat-transport.js";
export { follow, followAll } from "./follow.js";
export { TailraceError } from "./sse.js";
