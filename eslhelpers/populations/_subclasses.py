"""A population's formulas describe its own `sample`, and need not describe a subclass's."""


def overrides(population: object, base: type, method: str) -> bool:
    return getattr(getattr(population, method), "__func__", None) is not getattr(base, method)


def refuse_overrides(population: object, base: type, methods: list[str], cure: str) -> None:
    for method in methods:
        if overrides(population, base, method):
            raise ValueError(
                f"{type(population).__name__} overrides {method}, so the formulas of "
                f"{base.__name__} may not describe its samples. {cure}"
            )
