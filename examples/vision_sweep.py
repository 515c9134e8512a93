"""How does the watchmen's range of vision change the catch rate? Stop it at any time: it carries on where it was."""

from pathlib import Path

from navai.sweeps import sweep


def main(seeds: int = 20, seconds: float = 60) -> None:
    results = sweep(
        Path(__file__).with_name("courtyard.toml"),
        {"behaviours.watchman.vision.crouch.range": [9, 12, 15, 18]},
        seeds=seeds,
        seconds=seconds,
        folder="vision-sweep",
    )
    print(results)
    results.save_table("vision-sweep/runs.csv")
    results.save_heat_map("vision-sweep/seen.png", size=800)
    results.save_plot("vision-sweep/plot.png")  # Needs the extra navai[plot].


if __name__ == "__main__":  # The worker processes import this file.
    main()
