import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../paths.js";

export const CART = "tests/test_cart.py";

/** The example project's files. */
export const SHOP = Object.fromEntries(
  [
    "pyproject.toml",
    "shop/__init__.py",
    "shop/cart.py",
    "shop/shipping.py",
    "tests/test_shipping.py",
    CART,
  ].map((path) => [path, readFileSync(join(CHECKOUT, "examples/shop", path), "utf8")]),
);

export const pyTest = (name, ...lines) =>
  `\n\ndef ${name}() -> None:\n${lines.map((line) => `    ${line}\n`).join("")}`;

/** The rules prove that these repeat tests which the shop has. */
export const SUBTOTAL_AGAIN = pyTest("test_subtotal_again", "assert subtotal([250, 100]) == 350");
export const DISCOUNT_AGAIN = pyTest("test_discount_again", "assert discounted(1000, 10) == 900");

/** No rule objects to this one, so only a model can. */
export const SUBTOTAL_IS_INT = pyTest(
  "test_subtotal_is_an_int",
  "assert isinstance(subtotal([250, 100]), int)",
);
export const dropsTypeCheck = (id) =>
  id.endsWith("test_subtotal_is_an_int")
    ? {
        action: "delete",
        coveredBy: "test_subtotal_adds_the_prices",
        reason: "It checks only the type of a value that another test checks exactly.",
      }
    : undefined;

/** The change that appends these tests to the cart's. */
export const adding = (...tests) => ({ [CART]: SHOP[CART] + tests.join("") });

/** The id that a comment tells people to use. */
export const idIn = ({ body }) => /keep ([0-9a-f]+)`/.exec(body)[1];
