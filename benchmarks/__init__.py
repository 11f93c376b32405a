"""Speed and memory, as ratios against a yardstick in the same run. See docs/performance.md."""
