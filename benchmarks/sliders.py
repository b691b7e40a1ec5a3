"""Every slider of every explorer against the usual recipe and the floor, in kernel and browser."""

import argparse
import statistics
from collections.abc import Iterator
from functools import partial

from benchmarks._in_browser import Bench, bench
from benchmarks._moves import NEW_SAMPLE, STEPS, Move, near_default, slowest_corner
from benchmarks._report import print_table, seconds
from benchmarks._yardsticks import usual_png
from eslhelpers import explore

ROUNDS = 5


def browser_seconds(page: Bench, move: Move) -> float:
    page.show(f"explore.{move.explorer}(**{move.start!r})")
    if move.control == NEW_SAMPLE:
        return page.step(page.cell.get_by_role("button", name=NEW_SAMPLE), "Enter", move.most_steps)
    explorer = move.make()
    control, values = explorer.controls[move.control], move.values(explorer)
    sliders = [one for one in explorer.controls.values() if hasattr(one, "step")]
    key = "ArrowRight" if values[0] > control.value else "ArrowLeft"
    return page.step(page.cell.get_by_role("slider").nth(sliders.index(control)), key, len(values))


def headline_seconds(page: Bench) -> list[float]:
    """The usual recipe, the floor and the boundary's k, in turns, so that drift hits all alike."""
    times: dict[str, list[float]] = {
        source: [] for source in ("usual_recipe()", "floor()", "explore.decision_boundary()")
    }
    for source in list(times) * ROUNDS:
        page.show(source)
        times[source].append(page.step(page.cell.get_by_role("slider").first, "ArrowRight", STEPS))
    return [statistics.median(rounds) for rounds in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("explorers", nargs="*", default=list(explore.ALL), metavar="EXPLORER")
    parser.add_argument("--no-corners", action="store_true", help="they take most of the time")
    args = parser.parse_args()
    if unknown := set(args.explorers) - set(explore.ALL):
        parser.error(f"no explorer is called {unknown.pop()}; choose from {', '.join(explore.ALL)}")

    with bench() as page:
        usual_kernel = statistics.median(seconds(partial(usual_png, k)) for k in range(16, 27))
        print(f"The usual recipe takes {usual_kernel * 1000:.0f} ms in the kernel.")
        usual, floor, _ = headline = headline_seconds(page)
        names = ["The usual recipe", "The floor", "k in `decision_boundary`"]
        print_table(
            ["In the browser", "ms", "Speed-up", "÷ floor"],
            (
                [name, f"{took * 1000:.0f}", f"{usual / took:.1f}×", f"{took / floor:.1f}"]
                for name, took in zip(names, headline, strict=True)
            ),
        )

        def row(move: Move) -> list[str]:
            kernel, browser = move.kernel_seconds(), browser_seconds(page, move)
            where = ", ".join(f"{name} = {value}" for name, value in move.start.items())
            return [
                f"`{move.explorer}`",
                f"{move.control}, at {where}" if where else move.control,
                f"{kernel * 1000:.0f} ({usual_kernel / kernel:.1f}×)",
                f"{browser * 1000:.0f} ({usual / browser:.1f}×)",
                f"{browser / floor:.1f}",
            ]

        def first_pictures() -> Iterator[list[str]]:
            for name in args.explorers:
                kernel, browser = seconds(explore.ALL[name]), page.show(f"explore.{name}()")
                yield [f"`{name}`", f"{kernel / usual_kernel:.1f}", f"{browser / usual:.1f}"]

        header = ["First picture, in steps of the usual recipe", "Kernel", "Browser"]
        print_table(header, first_pictures())
        times = ["Kernel, ms (speed-up)", "Browser, ms (speed-up)", "Browser ÷ floor"]
        moves = (move for name in args.explorers for move in near_default(name))
        print_table(["Explorer", "Near its default", *times], map(row, moves))
        if not args.no_corners:
            corners = map(slowest_corner, args.explorers)
            print_table(["Explorer", "Slowest corner", *times], map(row, corners))


if __name__ == "__main__":
    main()
