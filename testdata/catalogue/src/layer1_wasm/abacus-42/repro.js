import { publish } from "../_shared/verdict.js";

// This stands in for a library, of which only some releases round so.
const release = "1.2";
const isAffected = ["1.1", "1.2", "1.3"].includes(release);

publish({ project: "abacus", issue: 42 }, "browser", () => {
  const [up, down] = [Math.round(2.5), isAffected ? Math.round(-2.5) : -3];
  const message = `round(2.5) is ${up}, and round(-2.5) is ${down}.`;
  return { reproduced: up !== -down, message, result: { release, up, down } };
});
