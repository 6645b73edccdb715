// One reading of what a page publishes. The type "reading" has its fields.
(() => {
  const element = document.getElementById("verdict");
  const shown = element?.getAttribute("data-verdict") ?? null;
  const global = globalThis.__VIVARIUM_VERDICT__ ?? null;
  const reading = {
    loaded: document.readyState === "complete",
    settled: [shown, global].some((v) => v !== null && v !== "pending"),
    metas: Array.from(document.head?.querySelectorAll('meta[name="vivarium-contract"]') ?? [], (m) => m.content),
    hasElement: element !== null,
    shown,
    global: typeof global === "string" || global === null ? global : `(a value of type ${typeof global})`,
    message: element?.textContent.trim() ?? "",
  };
  if ((reading.settled || !reading.hasElement) && globalThis.__VIVARIUM_RESULT__ != null) {
    try {
      // Passed by value, a Date would become {}. Half a surrogate pair is not JSON to other readers.
      const whole = (_, v) => (typeof v === "string" ? v.replace(/\p{Surrogate}/gu, "\uFFFD") : v);
      const text = JSON.stringify(globalThis.__VIVARIUM_RESULT__, whole);
      if (text === undefined) throw new Error("it is not an object");
      if (text.length > 16 << 20) throw new Error("it is larger than the limit of 16 MiB");
      reading.envelope = text;
    } catch (error) {
      reading.envelopeError = String(error?.message ?? error);
    }
  }
  return reading;
})();
