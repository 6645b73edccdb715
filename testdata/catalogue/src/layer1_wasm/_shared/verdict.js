// Runs a reproduction, and publishes its verdict as Contract v1 asks.
// If it throws, the page stays pending: a failure to run is no verdict.
export async function publish(bug, runtime, reproduce) {
  const started = new Date();
  const { reproduced, message, result } = await reproduce();
  const finished = new Date();
  const verdict = reproduced ? "reproduced" : "unreproduced";

  const element = document.getElementById("verdict");
  element.textContent = message;
  element.dataset.verdict = verdict;
  globalThis.__VIVARIUM_VERDICT__ = verdict;
  globalThis.__VIVARIUM_VERDICT_MESSAGE__ = message;
  globalThis.__VIVARIUM_RESULT__ = {
    contract: "v1",
    bug: { ...bug, upstream_url: `https://example.com/${bug.project}/issues/${bug.issue || ""}` },
    runtime: { name: runtime, version: navigator.userAgent, extras: {} },
    result,
    timing: { started_at: started, finished_at: finished, duration_ms: finished - started },
  };
}

// Publishes the verdict of the snapshot beside the page.
export function publishSnapshot(bug, runtime) {
  return publish(bug, runtime, async () => {
    const snapshot = await (await fetch("./verdict.json")).json();
    return { reproduced: snapshot.verdict === "reproduced", message: snapshot.stdout, result: snapshot };
  });
}
