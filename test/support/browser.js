import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findProgram } from "./programs.js";

export const CHROMIUM = findProgram("chromium") ?? findProgram("google-chrome");

const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launchBrowser() {
  return chromium.launch({ executablePath: CHROMIUM, args: OFFLINE_FLAGS });
}

/** `incidents` collects what a report must never cause: errors, dialogs and further requests. */
export async function openFile(browser, path, options) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...options });
  const url = pathToFileURL(path).href;
  const incidents = [];
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("request", (request) => request.url() === url || incidents.push(request.url()));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => incidents.push(dialog.message())));
  await page.goto(url);
  return { page, incidents };
}
