import os
import pty
import re
import select
import subprocess
import termios
import time

from tests.support.commands import FLIPDECK, clean_env

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


class Terminal:
    def __init__(self, arguments, env):
        self.keyboard, self.line = pty.openpty()
        termios.tcsetwinsize(self.line, (24, 80))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.line)
        env = clean_env({"TERM": "xterm-256color", "NO_COLOR": "", "COLUMNS": 80, "LINES": 24, **env})
        self.process = subprocess.Popen([*FLIPDECK, "play", *arguments], env=env, **streams)
        self.raw = b""

    def expect(self, pattern):
        """Waits for the pattern in what is printed from now on."""
        start, deadline = len(self.raw), time.monotonic() + 60
        while not (
            found := re.search(pattern, text := ESCAPES.sub("", self.raw[start:].decode(errors="ignore")))
        ):
            assert time.monotonic() < deadline, text[-2000:]
            if select.select([self.keyboard], [], [], 0.1)[0]:
                self.raw += os.read(self.keyboard, 65536)
        return found

    def press(self, keys):
        os.write(self.keyboard, keys.encode())

    def play_to_the_end(self):
        while not (end := re.search(rb"flipdeck replay (\w+)\W", self.raw)):
            self.press(self.expect(r"(?s)\A.*\[(s|\d)\] |.")[1] or "")
        self.decline_rematch()
        return end[1].decode()

    def shows(self, text):
        """Waits until the text has been printed, at any time."""
        while text not in ESCAPES.sub("", self.raw.decode(errors="ignore")):
            self.expect("(?s).")

    def decline_rematch(self):
        self.shows("[r] rematch")
        self.press("q")
        self.shows("flipdeck play --rematch")
        assert self.process.wait(30) == 0
