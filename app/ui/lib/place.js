// The reader's place: how far each page was scrolled, and which list led to the present one.

const scrolls = new Map();
let isGoingUp = false;

history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => {
  isGoingUp = Boolean(target.closest?.(".trail a"));
});

export const rememberScroll = (hash) => scrolls.set(hash, scrollY);

/** Where a page that is opening should scroll to: where it was left, after Back or a breadcrumb. */
export function scrollToRestore() {
  const isReturn = isGoingUp || history.state?.wasSeen;
  isGoingUp = false;
  history.replaceState({ wasSeen: true }, "");
  return (isReturn && scrolls.get(location.hash)) || 0;
}

const listKey = (page, list) => `tailrace.list ${page.link(list)}`;

export const rememberList = (page) => sessionStorage.setItem(listKey(page, page.path), page.hash);

/** The address of a list, with the filter and page that this tab last saw. */
export const lastList = (page, list) =>
  sessionStorage.getItem(listKey(page, list)) ?? page.link(list);

// The API's pages lead only forward, so the way back is noted on the way there.
const previousTokens = new Map();
const pageKey = (page, token) => page.link(page.path, { query: page.query.query, page: token });

export const rememberNextPage = (page, nextToken) =>
  previousTokens.set(pageKey(page, nextToken), page.query.page ?? "");

/** Undefined if this page was not reached from the one before it. */
export const previousPageToken = (page) => previousTokens.get(pageKey(page, page.query.page));
