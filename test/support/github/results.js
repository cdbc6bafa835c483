import { randomUUID } from "node:crypto";

const DEFAULT_REF = "refs/heads/main";
const WRITES_DEFAULT_SCOPE = ["push", "schedule", "workflow_dispatch"];

/** The runner's token for the cache and artifacts: a JWT that names the run. */
export function runtimeToken({ runId, ref, event }) {
  const claims = { scp: `Actions.Results:${runId}:${randomUUID()}`, runId, ref, event };
  return `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.runtime-signature`;
}

/** Cache v2 and artifacts v4: Twirp calls that hand out signed URLs into a blob store. */
export function createResults() {
  const caches = [];
  const artifacts = [];
  const blobs = new Map();
  const urlOf = (origin, { blob }) => `${origin}/blobs/container/${blob}?sig=${randomUUID()}`;
  const finalize = (record) => Object.assign(record, { content: blobs.get(record.blob) });

  const methods = {
    CreateCacheEntry({ key, version }, { ref, event }, origin) {
      if (ref === DEFAULT_REF && !WRITES_DEFAULT_SCOPE.includes(event)) {
        return { ok: false, message: "cache write denied: this event may only read" };
      }
      if (caches.some((one) => one.key === key && one.ref === ref)) return { ok: false };
      caches.push({ key, version, ref, blob: randomUUID() });
      return { ok: true, signed_upload_url: urlOf(origin, caches.at(-1)) };
    },
    FinalizeCacheEntryUpload({ key }, { ref }) {
      finalize(caches.findLast((one) => one.key === key && one.ref === ref));
      return { ok: true, entry_id: String(caches.length) };
    },
    GetCacheEntryDownloadURL({ key, restore_keys: prefixes = [], version }, { ref }, origin) {
      const [entry] = [ref, DEFAULT_REF].flatMap((scope) =>
        [key, ...prefixes].flatMap(
          (prefix) =>
            caches.findLast(
              (one) => one.ref === scope && one.version === version && one.key.startsWith(prefix),
            ) ?? [],
        ),
      );
      if (!entry) return { ok: false };
      return { ok: true, matched_key: entry.key, signed_download_url: urlOf(origin, entry) };
    },

    CreateArtifact({ name, mime_type: type }, { runId }, origin) {
      if (artifacts.some((one) => one.name === name && one.runId === runId)) return undefined;
      artifacts.push({ id: artifacts.length + 1, name, type, runId, blob: randomUUID() });
      return { ok: true, signed_upload_url: urlOf(origin, artifacts.at(-1)) };
    },
    FinalizeArtifact({ name }, { runId }) {
      const { id } = finalize(artifacts.find((one) => one.name === name && one.runId === runId));
      return { ok: true, artifact_id: String(id) };
    },
    ListArtifacts: ({ id_filter: wanted }, { runId }) => ({
      artifacts: artifacts
        .filter((one) => one.runId === runId && (!wanted || one.id === Number(wanted)))
        .map(({ id, name, content }) => ({
          database_id: String(id),
          name,
          size: String(content.length),
        })),
    }),
    GetSignedArtifactURL: ({ name }, { runId }, origin) => ({
      signed_url: urlOf(
        origin,
        artifacts.find((one) => one.name === name && one.runId === runId),
      ),
    }),
  };

  function twirp(method, body, authorization, origin) {
    const claims = JSON.parse(Buffer.from(authorization.split(".")[1], "base64url"));
    const data = methods[method](JSON.parse(body), claims, origin);
    return data ? { data } : { status: 409, data: { msg: "an artifact with this name exists" } };
  }

  /** As much of Azure's block blobs as the toolkit uses. */
  function blob(method, url, body) {
    const name = url.pathname.split("/").at(-1);
    if (method === "GET") {
      const { content, type } = [...caches, ...artifacts].find((one) => one.blob === name);
      return { data: content, headers: { "content-type": type ?? "application/octet-stream" } };
    }
    const step = url.searchParams.get("comp");
    if (step === "block") blobs.set(`${name}/${url.searchParams.get("blockid")}`, body);
    else if (step === "blocklist") {
      const ids = [...body.toString().matchAll(/<Latest>(.*?)<\/Latest>/g)];
      blobs.set(name, Buffer.concat(ids.map(([, id]) => blobs.get(`${name}/${id}`))));
    } else blobs.set(name, body);
    return { status: 201, data: Buffer.alloc(0) };
  }

  return { caches, artifacts, twirp, blob };
}
