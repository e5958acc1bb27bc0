"""Finds what would not do on a small phone."""

PHONE = {"width": 360, "height": 640}

_MISFITS = """(ignore) => {
  const found = [];
  const note = (fault, element) => found.push(`${fault}: ${element.outerHTML.slice(0, 120)}`);
  if (document.documentElement.scrollWidth > innerWidth) found.push("The page scrolls sideways.");
  for (const element of document.querySelectorAll("main *")) {
    if (!element.checkVisibility() || (ignore && element.closest(ignore))) continue;
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (hasText && parseFloat(getComputedStyle(element).fontSize) < 11) note("Small text", element);
    // A link inside a sentence is exempt, and a checkbox is tapped by its label.
    if (!element.matches("a:not(p a), button, select, input, summary")) continue;
    const { width, height } = (element.closest("label") ?? element).getBoundingClientRect();
    if (Math.min(width, height) < 43.5) note("Small target", element);
  }
  return found;
}"""


async def misfits(page, ignore=""):
    """Sideways scrolling, targets under 44 px and text under 11 px, outside what `ignore` selects."""
    return await page.evaluate(_MISFITS, ignore)
