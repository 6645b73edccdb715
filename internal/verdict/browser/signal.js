// Logs a signal when the page publishes a new verdict, by either of the contract's two means,
// and another when its envelope gains the verdict of a fix candidate.
() => {
  if (globalThis !== globalThis.top) return;
  const log = console.debug;
  const now = Date.now;
  const watch = (name, onSet) => {
    let value;
    Object.defineProperty(globalThis, name, { configurable: true, get: () => value, set: (v) => onSet((value = v)) });
  };

  let last = "pending";
  const publish = (verdict) => {
    if (verdict === last || typeof verdict !== "string") return;
    last = verdict;
    if (verdict === "pending") return;
    log("verdict: the page has settled");
    // A browser that shows no requests can still tell when this was, and what the page's elements had asked for.
    const loads = document.querySelectorAll("[src], link[href]");
    const asked = [];
    for (let i = 0; i < loads.length; i++) asked[i] = `${loads[i].src ?? loads[i].href}`;
    Object.defineProperty(globalThis, "__verdictSettling", { configurable: true, value: { at: now(), asked } });
  };
  watch("__VIVARIUM_VERDICT__", publish);
  new MutationObserver(() => publish(document.getElementById("verdict")?.getAttribute("data-verdict"))).observe(document, {
    subtree: true,
    attributeFilter: ["data-verdict"],
  });
  watch("__VIVARIUM_RESULT__", (envelope) => {
    const candidate = envelope?.result?.fix_candidate;
    if (candidate?.verdict || typeof candidate?.reproduced === "boolean") log("verdict: the page has a fix candidate");
  });
}
