// Only for the type checker: the package's types fit both versions of useChat.

import { useChat as useChat6 } from "ai6-react";
import { Chat, useChat as useChat7 } from "ai7-react";
import { type ChatHandle, ChatTransport, follow } from "tailrace";

export function Page() {
  const six = useChat6({ transport: new ChatTransport({ chat: () => six, version: 6 }) });
  const seven = useChat7({ transport: new ChatTransport({ chat: () => seven }) });
  const plain = new Chat({ transport: new ChatTransport({ chat: () => plain }) });
  [six, seven, plain] satisfies ChatHandle[];
  // @ts-expect-error: a chat keeps its own type, and that has no such field.
  seven.nothing;
}

follow<string>("streams/s").records[0].body satisfies string;
// @ts-expect-error: there is no such version.
new ChatTransport({ version: 5 });
