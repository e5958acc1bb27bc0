"""Opens pages in Chromium, and collects the errors in their consoles."""

PATIENCE_MS = 30_000
FAILED_REQUESTS = ("Failed to load resource", "WebSocket connection to")
# Pacing, retries and refreshes take a tenth of their time. Longer timers notice a dead server, and must not.
QUICK_TIMERS = """{
  const later = setTimeout;
  window.setTimeout = (task, ms, ...rest) => later(task, ms > 10 && ms <= 5000 ? ms / 10 : ms, ...rest);
}"""


class Pages:
    def __init__(self, browser):
        self._browser, self._contexts, self._errors = browser, [], []

    async def open(self, site, failed_requests=False, real_timers=False, **options):
        """The page shares no storage with the others.

        Where a test means a request to fail, `failed_requests=True` lets the browser's own note of it pass.
        Where the length of a pause matters, `real_timers=True` keeps it.
        """
        context = await self._browser.new_context(base_url=site, **{"reduced_motion": "reduce", **options})
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if not real_timers:
            await context.add_init_script(QUICK_TIMERS)
        page = await context.new_page()

        def note(message):
            excused = failed_requests and message.text.startswith(FAILED_REQUESTS)
            if message.type == "error" and not excused:
                self._errors.append(f"{message.text} ({message.location['url']})")

        page.on("console", note)
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        return page

    def take_errors(self):
        taken, self._errors = self._errors, []
        return taken

    async def close(self):
        for context in self._contexts:
            await context.close()
