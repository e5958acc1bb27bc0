"""The clients that `benchmarks.moves` measures. Each is a program, which a release's Python can run."""
