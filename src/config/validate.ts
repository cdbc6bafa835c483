import { distance } from "fastest-levenshtein";
import type { z } from "zod";
import { messageOf } from "../domain/errors.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { SettingsError } from "./settings-error.ts";

/** Where some settings came from: a file's text, or values from flags and inputs. */
export type SettingsLayer = { origin: string } & ({ text: string } | { values: object });

const MOST_PROBLEMS_SHOWN = 10;

/** Later layers win. Each is checked alone, so that an error can name its origin. */
export function mergeLayers(layers: readonly SettingsLayer[]): Settings {
  const values = layers.map((layer) => {
    const given = "text" in layer ? parseJson(layer.origin, layer.text) : layer.values;
    const { error } = settingsSchema.safeParse(given, { error: suggestKeys });
    if (error) {
      const problems = error.issues.slice(0, MOST_PROBLEMS_SHOWN).map(describe);
      throw new SettingsError(`Invalid setting in ${layer.origin}: ${problems.join(" ")}`);
    }
    return given;
  });
  return settingsSchema.parse(Object.assign({}, ...values));
}

function parseJson(origin: string, text: string): unknown {
  try {
    // Trimming also takes off a byte order mark.
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new SettingsError(
      `${origin} is not valid JSON: ${messageOf(error)}. Save it as UTF-8 JSON, with no comments or trailing commas.`,
    );
  }
}

function suggestKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  return issue.keys
    .slice(0, MOST_PROBLEMS_SHOWN)
    .map((key) => `${JSON.stringify(key)} is unknown; did you mean "${nearest(key, known)}"?`)
    .join(" ");
}

function nearest(key: string, known: readonly string[]): string {
  const letters = (name: string) => name.toLowerCase().replace(/[-_ ]/g, "");
  const gap = (name: string) => {
    const [given, real] = [letters(key), letters(name)];
    // A shortened name, such as the flag's `out` for `outDir`, is nearer than any misspelling.
    return (real.startsWith(given) ? 0 : 100) + distance(given, real);
  };
  return known.reduce((best, name) => (gap(name) < gap(best) ? name : best));
}

function describe({ path, message }: z.core.$ZodIssue): string {
  const sentence = /[.?]$/.test(message) ? message : `${message}.`;
  return path.length > 0 ? `"${path.join(".")}": ${sentence}` : sentence;
}
