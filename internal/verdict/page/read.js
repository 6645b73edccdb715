// One reading of what a page publishes, as JSON. The type "reading" has its fields.
//
// A page may have replaced any built-in function, as a polyfill or as its very bug.
// So this uses little but syntax and the DOM.
(whole) => {
  let json = globalThis.JSON;
  if (!/\[native code\]/.test(`${json?.stringify}`)) {
    const frame = document.documentElement.appendChild(document.createElement("iframe"));
    json = frame.contentWindow.JSON;
    frame.remove();
  }

  // Cuts a string short. Half a surrogate pair is not JSON to other readers.
  const text = (value) => {
    if (typeof value !== "string") return "";
    const isHigh = (c) => c >= "\uD800" && c <= "\uDBFF";
    const isLow = (c) => c >= "\uDC00" && c <= "\uDFFF";
    let cut = "";
    for (let i = 0; i < value.length && i < 1 << 16; i++) {
      if (isHigh(value[i]) && isLow(value[i + 1])) cut += value[i] + value[++i];
      else cut += isHigh(value[i]) || isLow(value[i]) ? "\uFFFD" : value[i];
    }
    return cut;
  };

  const element = document.getElementById("verdict");
  const shown = element?.getAttribute("data-verdict") ?? null;
  const global = globalThis.__VIVARIUM_VERDICT__ ?? null;
  const envelope = globalThis.__VIVARIUM_RESULT__;
  const meta = (more) => document.head?.querySelector(`meta[name="vivarium-contract"]${more}`)?.content;
  const fix = document.getElementById("output-fix");
  const reading = {
    __proto__: null,
    loaded: document.readyState === "complete" && location.href !== "about:blank",
    settled: (shown ?? "pending") !== "pending" || (global ?? "pending") !== "pending",
    meta: meta('[content="v1"]') ?? meta("") ?? null,
    hasElement: element !== null,
    shown,
    global: typeof global === "string" || global === null ? global : `(a value of type ${typeof global})`,
    message: text(element?.textContent),
    detail: text(globalThis.__VIVARIUM_VERDICT_MESSAGE__),
    settling: globalThis.__verdictSettling,
    isFixPending: fix !== null && (fix.getAttribute("data-fix-status") === "pending" || !/\S/.test(fix.textContent)),
    preloads: [],
  };
  const links = document.querySelectorAll("link[rel~=preload i], link[rel~=modulepreload i], link[rel~=prefetch i]");
  for (let i = 0; i < links.length; i++) reading.preloads[i] = links[i].href;

  // The outline is all that the contract has rules for. It stays small, whatever the page's own result holds.
  const candidate = { verdict: {}, error: {}, reproduced: {}, corrected: {} };
  const ruled = {
    contract: {},
    bug: { project: {}, issue: {}, upstream_url: {} },
    runtime: { name: {}, version: {}, extras: {} },
    result: { error: {}, baseline: { error: {} }, baseline_error: {}, fix_error: {}, fix_candidate: candidate },
    timing: { started_at: {}, finished_at: {}, duration_ms: {} },
    evidence: { stdout: {}, stderr: {}, exit_code: {} },
  };
  const outline = (value, keys) => {
    if (typeof value?.toJSON === "function") value = value.toJSON(); // as a Date has
    if (typeof value === "string") return text(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof [].constructor) return [];
    const kept = { __proto__: null };
    for (const key in value) {
      if (typeof keys[key] === "object") kept[key] = outline(value[key], keys[key]);
    }
    return kept;
  };

  if ((reading.settled || !reading.hasElement) && envelope != null) {
    try {
      reading.outline = json.stringify(outline(envelope, ruled));
      if (reading.outline === undefined) throw "it is not an object";
      const all = whole ? json.stringify(envelope) : "";
      if (all.length > 16 << 20) throw "it is larger than the limit of 16 MiB";
      reading.envelope = all;
    } catch (error) {
      reading.envelopeError = `${error?.message ?? error}`;
    }
  }
  return json.stringify(reading);
}
