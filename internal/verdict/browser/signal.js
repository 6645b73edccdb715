// Runs in each document before the page's own scripts, and logs signals that journal.Logged reads: when the
// page publishes a verdict, and the errors that show only to a listener in the page.
//
// A page may replace any built-in function, so this keeps those that it needs.
(browserShowsUncaught) => {
  const log = console.debug;
  const now = Date.now;
  const later = setTimeout.bind(globalThis);
  const construct = Reflect.construct;
  const signal = (text) => log(`vivarium-signal: ${text}`);
  const describe = (value) => {
    try {
      return `${value}`;
    } catch {
      return "a value that is no text";
    }
  };

  // A browser does not show an error whose event the page cancels. That is known only once the page has had it.
  let pending = [];
  const flush = () => {
    for (let i = 0; i < pending.length; i++) {
      if (!browserShowsUncaught || pending[i].event.defaultPrevented) signal(pending[i].text);
    }
    pending = [];
  };
  const uncaught = (event, text) => {
    pending[pending.length] = { event, text };
    later(flush);
  };

  addEventListener("error", (event) => {
    if (event.target?.localName === "script") signal(`refused ${event.target.src || location.href}`);
    else if (event.target === globalThis) uncaught(event, `threw ${event.message}`);
  }, true);

  // A worker that the page ends in its onerror tells the browser nothing more.
  if (globalThis.Worker) {
    globalThis.Worker = Worker.prototype.constructor = new Proxy(Worker, {
      construct(Original, args, newTarget) {
        const worker = construct(Original, args, newTarget);
        const url = new URL(args[0], document.baseURI);
        worker.addEventListener("error", ({ message }) => signal(message ? `threw ${message}` : `refused ${url}`));
        return worker;
      },
    });
  }

  // Rejections are reported late, but in their order. So one of our own shows when the earlier ones are all in.
  const markers = { settled: {}, candidate: {} };
  const mark = async (moment) => {
    flush();
    signal(moment);
    throw markers[moment];
  };
  const ids = new WeakMap();
  let rejections = 0;
  addEventListener("unhandledrejection", (event) => {
    for (const moment in markers) {
      if (event.reason !== markers[moment]) continue;
      event.stopImmediatePropagation();
      event.preventDefault();
      flush();
      return signal(`flushed ${moment}`);
    }
    ids.set(event.promise, `${now()}-${++rejections}`);
    uncaught(event, `rejected ${ids.get(event.promise)} Uncaught (in promise) ${describe(event.reason)}`);
  }, true);
  addEventListener("rejectionhandled", (event) => {
    flush();
    signal(`handled ${ids.get(event.promise)}`);
  }, true);

  if (globalThis !== globalThis.top) return;

  const watch = (name, onSet) => {
    let value;
    Object.defineProperty(globalThis, name, { configurable: true, get: () => value, set: (v) => onSet((value = v)) });
  };
  let last = "pending";
  const publish = (verdict) => {
    if (verdict === last || typeof verdict !== "string") return;
    last = verdict;
    if (verdict === "pending") return;
    mark("settled");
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
    if (candidate?.verdict || typeof candidate?.reproduced === "boolean") mark("candidate");
  });
}
