import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { answerGraphql } from "./graphql.js";
import { OPERATIONS } from "./rest.js";
import { need, Refused } from "./store.js";

const { operations } = JSON.parse(readFileSync(new URL("rest-operations.json", import.meta.url)));
const ROUTES = operations.map((operation) => ({
  ...operation,
  pattern: new RegExp(`^/api/v3${operation.path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
}));

/**
 * GitHub's API, git remote, cache and artifacts on 127.0.0.1. The API has the paths of GitHub
 * Enterprise Server, so that a client which ignores the runner's URLs finds nothing.
 */
export async function startServer(store, results) {
  const calls = [];
  /** Requests that break GitHub's published schemas, and faults of the stand-in itself. */
  const violations = [];
  const interceptors = [];

  async function api(id, request, handle) {
    calls.push(id);
    const token = store.tokens.get(request.headers.authorization?.split(" ")[1]);
    if (!token) throw new Refused(401, "Bad credentials");
    const index = interceptors.findIndex((interceptor) => interceptor.id === id);
    const [interceptor] = index < 0 ? [] : interceptors.splice(index, 1);
    return interceptor ? interceptor.instead(() => handle(token)) : handle(token);
  }

  function route(request, url, body) {
    const { method, headers } = request;
    const { pathname, origin } = url;
    if (pathname.startsWith("/twirp/")) {
      return results.twirp(pathname.split("/").at(-1), body, headers.authorization, origin);
    }
    if (pathname.startsWith("/blobs/")) return results.blob(method, url, body);
    if (pathname.includes(".git/")) return uploadPack(store, request, body);
    if (pathname === "/api/graphql") {
      const given = JSON.parse(body);
      return api(`graphql/${/^\w+ (\w+)/.exec(given.query)[1]}`, request, async (token) => ({
        data: await answerGraphql(store, token, given),
      }));
    }
    const operation = ROUTES.find((one) => one.method === method && one.pattern.test(pathname));
    if (!operation) throw new Error("GitHub's description has no such operation");
    return api(operation.id, request, (token) =>
      answerRest(operation, { store, token }, url, body),
    );
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://127.0.0.1:${server.address().port}`);
    let answer;
    try {
      answer = await route(request, url, await buffer(request));
    } catch (error) {
      if (!(error instanceof Refused)) violations.push(`${request.url}: ${error.stack}`);
      const { status = 400, headers, message, errors } = error;
      answer = { status, headers, data: { message, errors } };
    }
    const { status = 200, headers, data } = answer;
    const payload = Buffer.isBuffer(data) ? data : Buffer.from(JSON.stringify(data) ?? "");
    const standard = { "content-type": "application/json", "content-length": payload.length };
    response.writeHead(status, { ...standard, ...headers }).end(payload);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    violations,
    /** Answers the next call of an operation. `instead` gets the normal handler, to call or not. */
    intercept: (id, instead) => interceptors.push({ id, instead }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function answerRest(operation, caller, url, bytes) {
  const query = Object.fromEntries(
    [...url.searchParams].map(([name, text]) => [name, /^\d+$/.test(text) ? Number(text) : text]),
  );
  conform({ type: "object", properties: operation.query, additionalProperties: false }, query);
  const body = operation.body && JSON.parse(bytes);
  if (body) conform(operation.body, body);
  const segments = Object.entries(operation.pattern.exec(url.pathname).groups);
  const path = Object.fromEntries(segments.map(([name, text]) => [name, decodeURIComponent(text)]));

  const [status, data] = OPERATIONS[operation.id]({ ...caller, path, query, body });
  if (!operation.statuses.includes(status)) throw new Error(`GitHub never answers ${status} here`);
  return Array.isArray(data) ? paginate(data, query, url) : { status, data };
}

function conform(schema, value) {
  z.fromJSONSchema(schema, { defaultTarget: "openapi-3.0" }).parse(value);
}

function paginate(records, { page = 1, per_page: wanted = 30 }, url) {
  const size = Math.min(wanted, 100);
  const next = new URL(url);
  next.searchParams.set("page", page + 1);
  const headers = page * size < records.length ? { link: `<${next}>; rel="next"` } : {};
  return { headers, data: records.slice((page - 1) * size, page * size) };
}

/** Git's smart HTTP protocol, read-only, for a private repository. */
function uploadPack(store, { method, headers }, body) {
  const [, credentials = ""] = headers.authorization?.split(" ") ?? [];
  const token = store.tokens.get(atob(credentials).replace("x-access-token:", ""));
  if (!token) throw new Refused(401, "Authentication failed");
  need(token, "contents", "read");
  const advertises = method === "GET";
  const args = ["upload-pack", "--stateless-rpc", ...(advertises ? ["--advertise-refs"] : []), "."];
  const input = headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
  const type = `application/x-git-upload-pack-${advertises ? "advertisement" : "result"}`;
  try {
    const data = store.raw(args, { input, env: { GIT_PROTOCOL: headers["git-protocol"] } });
    return { headers: { "content-type": type }, data };
  } catch (error) {
    return { headers: { "content-type": type }, data: error.stdout };
  }
}
