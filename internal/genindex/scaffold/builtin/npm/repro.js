const { readFileSync } = require("node:fs");
const { inspect, isDeepStrictEqual } = require("node:util");

// Returns the result that it got, the one that the bug gives, and the right one. Such as:
//
//   return { result: library.round(1.005, 2), wrong: 1, right: 1.01 };
//
// Any other result, or an error, is no verdict. If the bug is an error, return its message.
async function reproduce(library) {
  throw new Error("TODO: replace this line with the reproduction");
}

function end(exitCode, message) {
  console.error(message);
  process.exit(exitCode);
}

async function main() {
  const installed = JSON.parse(readFileSync(`${__dirname}/node_modules/{{PACKAGE}}/package.json`, "utf8"));
  console.log(installed.name, installed.version);
  const returned = await reproduce(require("{{PACKAGE}}"));
  if (!["result", "wrong", "right"].every((key) => key in Object(returned))) {
    end(3, "reproduce() must return { result, wrong, right }");
  }
  const { result, wrong, right } = returned;
  console.log("result:", inspect(result, { depth: null }));
  if (isDeepStrictEqual(wrong, right)) end(3, "the wrong result and the right one must differ");
  if (isDeepStrictEqual(result, wrong)) end(0, "verdict=reproduced");
  if (isDeepStrictEqual(result, right)) end(1, "verdict=unreproduced");
  end(3, `it is neither the wrong result nor the right one: ${inspect(returned, { depth: null })}`);
}

main().catch((error) => end(3, error));
