// Shows the page that the address names, and what keeps it from loading.

import { namespaceNames } from "./lib/api.js";
import { h, render } from "./lib/dom.js";
import { address, Page } from "./lib/page.js";
import { rememberScroll, scrollToRestore } from "./lib/place.js";
import { activityPage } from "./pages/activity.js";
import { batchesPage, batchPage } from "./pages/batches.js";
import { buildsPage } from "./pages/builds.js";
import { channelPage, channelsPage, webhooksPage } from "./pages/channels.js";
import { activitiesPage, workflowsPage } from "./pages/executions.js";
import { limitPage, limitsPage } from "./pages/limits.js";
import { overviewPage } from "./pages/overview.js";
import { schedulePage, schedulesPage } from "./pages/schedules.js";
import { streamPage, streamsPage } from "./pages/streams.js";
import { taskQueuePage, taskQueuesPage } from "./pages/task-queues.js";
import { workflowPage } from "./pages/workflow.js";
import { askForToken, drawBar } from "./parts/bar.js";
import { empty } from "./parts/blocks.js";
import { listenForKeys } from "./parts/keys.js";
import { isTransient, TailraceError } from "./sse.js";

const PAGES = {
  overview: overviewPage,
  workflows: workflowsPage,
  "workflows/*": workflowPage,
  "workflows/*/streams/*": streamPage,
  "workflows/*/channels/*": channelPage,
  activities: activitiesPage,
  "activities/*": activityPage,
  "activities/*/streams/*": streamPage,
  streams: streamsPage,
  "streams/*": streamPage,
  channels: channelsPage,
  "channels/*": channelPage,
  "task-queues": taskQueuesPage,
  "task-queues/*": taskQueuePage,
  webhooks: webhooksPage,
  schedules: schedulesPage,
  "schedules/*": schedulePage,
  builds: buildsPage,
  limits: limitsPage,
  "limits/*": limitPage,
  batches: batchesPage,
  "batches/*": batchPage,
};
const HEADINGS = {
  unauthenticated: "This server needs a token",
  permission_denied: "Not allowed",
  not_found: "Not found",
  out_of_range: "No longer kept",
  unimplemented: "Switched off",
};

const main = document.querySelector("main");
let page;

function problem(error) {
  const needsToken = ["unauthenticated", "permission_denied"].includes(error.code);
  return empty(
    HEADINGS[error.code] ?? "This cannot be shown",
    error.message,
    needsToken && h("button.primary", { onclick: askForToken }, "Enter a token"),
  );
}

/** Sends an address with no page to the overview of a namespace that may be read. */
function startPage(page) {
  page.keepFresh(async () => {
    const names = page.namespace ? [page.namespace] : await namespaceNames();
    const namespace = names.includes("default") ? "default" : (names[0] ?? "default");
    location.replace(address(namespace, "overview"));
  });
}

function open() {
  if (page) rememberScroll(page.hash);
  page?.leave();
  let wantedScroll = scrollToRestore();
  const [content, refusal] = [h("div.page", { hidden: true }), h("div", { role: "alert" })];
  let hasAsked = false;
  page = new Page(location.hash, (error) => {
    const isOurFault = error && !(error instanceof TailraceError);
    if (isOurFault) reportError(error);
    const isPermanent = error && (isOurFault || !isTransient(error));
    const trouble = error && !isPermanent && `Reconnecting… ${error.message}`;
    render(document.querySelector("#trouble"), trouble);
    if (trouble) return;
    render(refusal, isPermanent && problem(error));
    content.hidden = Boolean(error);
    if (wantedScroll) scrollTo(0, wantedScroll);
    wantedScroll = 0;
    if (error?.code === "unauthenticated" && !hasAsked) askForToken();
    hasAsked = Boolean(error);
  });
  const pattern = page.segments.map((it, index) => (index % 2 ? "*" : it)).join("/");
  const build = Object.hasOwn(PAGES, pattern) ? PAGES[pattern] : startPage;
  content.append(...(build(page) ?? []));
  document.title = [page.segments.at(-1), "Tailrace"].filter(Boolean).join(" · ");
  document.querySelector("dialog")?.close();
  drawBar(page);
  main.replaceChildren(refusal, content);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", open);
listenForKeys();
open();
