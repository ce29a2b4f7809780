from benchmarks.runner import main

raise SystemExit(bool(main().misses))
