import { posix } from "node:path";

/** From the top. A folder of src/ that is not named here is a feature. */
const LAYERS = ["entry", "commands", "a feature", "languages", "config", "system", "domain"];

/** Libraries that one folder alone may load. */
const OWNERS = { "@earendil-works/": "agents", "@octokit/": "github", "@actions/": "entry" };

const IMPORT = /^(?:import|export) (type )?(?:[^";]*? from )?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;
const PROCESS_SURFACE = /\bprocess\.(?:argv|stdout|stderr|exitCode|exit)\b|\bconsole\.\w+\(/;

const folderOf = (path) => path.split("/")[0];
const depthOf = (folder) => LAYERS.indexOf(LAYERS.includes(folder) ? folder : "a feature");

/** What one file, named from src/, does against the architecture's rules. */
export function layerFaults(path, source) {
  const faults = [...source.matchAll(IMPORT)].flatMap(([, typeOnly, fixed, lazy]) => {
    const specifier = fixed ?? lazy;
    const fault = specifier.startsWith(".")
      ? directionFault(folderOf(path), folderOf(posix.join(path, "..", specifier)))
      : libraryFault(path, specifier, typeOnly);
    return fault ? [`imports ${specifier}, but ${fault}`] : [];
  });
  const surface = PROCESS_SURFACE.exec(source)?.[0];
  if (surface && folderOf(path) !== "entry") faults.push(`uses ${surface}, but only entry may`);
  return faults.map((fault) => `src/${path} ${fault}`);
}

function directionFault(from, to) {
  if (to === "..") return "that lies outside src/";
  if (from === to || depthOf(from) < depthOf(to)) return undefined;
  return depthOf(from) === depthOf(to) ? "features meet only in commands" : `${to} lies above it`;
}

function libraryFault(path, specifier, typeOnly) {
  const owner = Object.entries(OWNERS).find(([scope]) => specifier.startsWith(scope))?.[1];
  if (!owner || owner === folderOf(path)) return undefined;
  // The extension runs inside pi, and takes only types from its host.
  if (owner === "agents" && typeOnly && path.startsWith("entry/pi/")) return undefined;
  return `only ${owner} may`;
}
