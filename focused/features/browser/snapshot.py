"""The open page as HTML."""

from playwright.async_api import Error, Page

# Web components are written out as they are shown. The copy is in a document that runs and loads nothing.
_AS_HTML = """(limit => {
  const inert = document.implementation.createHTMLDocument();
  const copy = node => {
    const clone = inert.importNode(node, false);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)
      if (child.localName !== "noscript") clone.appendChild(copy(child));
    return clone;
  };
  const root = document.documentElement;
  return ("<!DOCTYPE html>" + (root ? copy(root).outerHTML : "")).slice(0, limit + 1).toWellFormed();
})"""


class Snapshots:
    """They are taken in a world of their own, where the page's scripts cannot redefine anything."""

    def __init__(self, page: Page, limit: int) -> None:
        self._page, self._limit = page, limit

    async def open(self) -> None:
        self._devtools = await self._page.context.new_cdp_session(self._page)
        frame = (await self._devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._world = (await self._devtools.send("Page.createIsolatedWorld", {"frameId": frame}))["executionContextId"]

    async def take(self) -> str:
        """At most one character more than the limit."""
        asked = {"expression": f"{_AS_HTML}({self._limit})", "contextId": self._world, "returnByValue": True}
        html = (await self._devtools.send("Runtime.evaluate", asked))["result"].get("value")
        if not isinstance(html, str):
            raise Error("the page cannot be written out")
        return html
