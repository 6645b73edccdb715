// Logs a signal when the page publishes a new verdict, by either of the contract's two means.
() => {
  if (globalThis !== globalThis.top) return;
  const log = console.debug;
  let last = "pending";
  const publish = (verdict) => {
    if (verdict === last || typeof verdict !== "string") return;
    last = verdict;
    if (verdict !== "pending") log("verdict: the page has settled");
  };

  let value;
  Object.defineProperty(globalThis, "__VIVARIUM_VERDICT__", {
    configurable: true,
    get: () => value,
    set: (verdict) => publish((value = verdict)),
  });
  new MutationObserver(() => publish(document.getElementById("verdict")?.getAttribute("data-verdict"))).observe(document, {
    subtree: true,
    attributeFilter: ["data-verdict"],
  });
}
