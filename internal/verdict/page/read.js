// One reading of what a page publishes. The type "reading" has its fields.
(whole) => {
  const element = document.getElementById("verdict");
  const shown = element?.getAttribute("data-verdict") ?? null;
  const global = globalThis.__VIVARIUM_VERDICT__ ?? null;
  const envelope = globalThis.__VIVARIUM_RESULT__;
  // Half a surrogate pair is not JSON to other readers.
  const text = (value) => (typeof value === "string" ? value.slice(0, 1 << 16).replace(/\p{Surrogate}/gu, "\uFFFD") : "");
  const reading = {
    loaded: document.readyState === "complete",
    settled: [shown, global].some((v) => v !== null && v !== "pending"),
    metas: Array.from(document.head?.querySelectorAll('meta[name="vivarium-contract"]') ?? [], (m) => m.content),
    hasElement: element !== null,
    shown,
    global: typeof global === "string" || global === null ? global : `(a value of type ${typeof global})`,
    message: text(element?.textContent.trim()),
    detail: text(globalThis.__VIVARIUM_VERDICT_MESSAGE__),
  };

  // The outline is all that the contract has rules for. It stays small, whatever the page's own result holds.
  const ruled = {
    contract: {},
    bug: { project: {}, issue: {}, upstream_url: {} },
    runtime: { name: {}, version: {}, extras: {} },
    result: {},
    timing: { started_at: {}, finished_at: {}, duration_ms: {} },
    evidence: { stdout: {}, stderr: {}, exit_code: {} },
  };
  const outline = (value, keys) => {
    if (typeof value?.toJSON === "function") value = value.toJSON(); // as a Date has
    if (typeof value === "string") return text(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return [];
    const written = Object.keys(keys).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
    return Object.fromEntries(written.map((key) => [key, outline(value[key], keys[key])]));
  };

  if ((reading.settled || !reading.hasElement) && envelope != null) {
    try {
      reading.outline = JSON.stringify(outline(envelope, ruled));
      if (reading.outline === undefined) throw new Error("it is not an object");
      const json = whole ? JSON.stringify(envelope) : "";
      if (json.length > 16 << 20) throw new Error("it is larger than the limit of 16 MiB");
      reading.envelope = json;
    } catch (error) {
      reading.envelopeError = String(error?.message ?? error);
    }
  }
  return reading;
}
