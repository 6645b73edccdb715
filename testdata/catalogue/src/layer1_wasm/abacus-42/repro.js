import { publish } from "../_shared/verdict.js";

publish({ project: "abacus", issue: 42 }, "browser", () => {
  const [up, down] = [Math.round(2.5), Math.round(-2.5)];
  return { reproduced: up !== -down, message: `round(2.5) is ${up}, and round(-2.5) is ${down}.`, result: { up, down } };
});
