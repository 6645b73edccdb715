// Runs one of the binaries in this platform's package as if it had been started itself.
"use strict";

const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { name, version, optionalDependencies } = require("./package.json");

const windows = process.platform === "win32";
const signals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function locate(command) {
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  if (!(wanted in optionalDependencies)) {
    throw new Error(`there is no package for ${platform}; build it with: go install github.com/vivarium-tools/genindex/cmd/...@v${version}`);
  }
  const cure = `Install again with optional dependencies; if that does not help, delete node_modules and the lockfile first, or add ${wanted}@${version} yourself.`;
  let manifest;
  try {
    manifest = require.resolve(`${wanted}/package.json`);
  } catch {
    throw new Error(
      `the package ${wanted}, which holds the program, is not installed. ` +
        `That happens with --omit=optional or --no-optional, and when the lockfile or node_modules was made on another system. ${cure}`,
    );
  }
  const found = require(manifest).version;
  if (found !== version) {
    throw new Error(`the package ${wanted} is of version ${found}, but ${name} is of ${version}. ${cure}`);
  }
  return join(dirname(manifest), "bin", windows ? `${command}.exe` : command);
}

// Returns the three streams, and each descriptor that an argument names, as a shell's <(…) does.
function descriptors(args) {
  const stdio = ["inherit", "inherit", "inherit"];
  for (const arg of args) {
    const fd = Number(/(?:^|=)\/(?:dev|proc\/self)\/fd\/(\d{1,4})$/.exec(arg)?.[1]);
    if (fd > 2 && existsSync(`/dev/fd/${fd}`)) stdio[fd] = fd;
  }
  return Array.from(stdio, (stream) => stream ?? "ignore");
}

module.exports = function launch(command) {
  const fail = (message) => {
    console.error(`${command}: ${message}`);
    process.exitCode = 2;
  };
  let child;
  // The launcher outlives a signal, so that whoever waits for it also waits for the cleaning up.
  // On Windows the console tells the child itself, and kill() would end it at once.
  for (const signal of signals) {
    process.on(signal, () => windows || child?.kill(signal));
  }
  try {
    child = spawn(locate(command), process.argv.slice(2), { stdio: descriptors(process.argv) });
  } catch (error) {
    return fail(error.message);
  }
  child.on("error", (error) => fail(`cannot run the program: ${error.message}; install ${name} again`));
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 128 + require("node:os").constants.signals[signal];
    if (signals.includes(signal)) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
};
