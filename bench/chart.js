// Draws docs/wall-time.svg from the replay table in docs/benchmarks.md.
import { readFileSync, writeFileSync } from "node:fs";

const SERIES = { "Full run": "#8c959f", testmon: "#bf8700", "tests-diet": "#1a7f37" };
const [WIDTH, LABEL, BAR, GAP] = [720, 130, 16, 14];

const page = readFileSync(new URL("../docs/benchmarks.md", import.meta.url), "utf8");
const table = page.split("### Wall time")[1].split("\n#")[0].split("\n");
const rows = table
  .filter((line) => /^\|.*\d \/ \d/.test(line))
  .map((line) => line.split("|").slice(1))
  .map(([project, ...cells]) => ({ project, means: cells.slice(0, 3).map(Number.parseFloat) }));

const groupHeight = BAR * 3 + GAP;
const height = 30 + rows.length * groupHeight;
const text = (x, y, words) => `<text x="${x}" y="${y + 12}">${words}</text>`;
const shapes = rows.flatMap(({ project, means }, row) => {
  const top = 30 + row * groupHeight;
  const bars = Object.entries(SERIES).map(([name, colour], index) => {
    const length = Math.round((means[index] / Math.max(...means)) * (WIDTH - LABEL - 130));
    const y = top + index * BAR;
    const bar = `<rect x="${LABEL}" y="${y}" width="${length}" height="${BAR - 2}" fill="${colour}"/>`;
    return bar + text(LABEL + length + 6, y, `${name} ${means[index]} s`);
  });
  return [text(8, top + BAR, project.trim()), ...bars];
});
const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12">
<title>Mean wall time per commit</title>
<rect width="100%" height="100%" fill="white"/>
${text(8, 6, "Mean wall time per commit. Each project has its own scale.")}
${shapes.join("\n")}
</svg>
`;
writeFileSync(new URL("../docs/wall-time.svg", import.meta.url), svg);
