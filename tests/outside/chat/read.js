// Gives recorded responses to the real clients, and prints the messages that they end up with.
// The input is a JSON list of {client, responses}. Each response replaces the one before it.

import { readFileSync } from "node:fs";
import { HttpAgent } from "@ag-ui/client";
import * as ai6 from "ai6";
import * as ai7 from "ai7";

const served = (text) => new Response(text, { headers: { "content-type": "text/event-stream" } });

async function readAiSdk({ DefaultChatTransport, readUIMessageStream }, responses) {
  const transport = new DefaultChatTransport({ fetch: async () => served(responses.at(-1)) });
  const stream = await transport.reconnectToStream({ chatId: "chat" });
  const [errors, onError] = [[], (error) => errors.push(error.message)];
  let message;
  for await (message of readUIMessageStream({ stream, onError }));
  return { message, errors };
}

async function readAgUi(responses) {
  const errors = [];
  console.warn = (text) => errors.push(text);
  const agent = new HttpAgent({ url: "/", fetch: async () => served(responses.shift()) });
  while (responses.length) await agent.runAgent().catch((error) => errors.push(error.message));
  return { messages: agent.messages, errors };
}

const results = [];
for (const { client, responses } of JSON.parse(readFileSync(0, "utf8"))) {
  const ai = { 6: ai6, 7: ai7 }[client];
  results.push(await (ai ? readAiSdk(ai, responses) : readAgUi(responses)));
}
console.log(JSON.stringify(results));
