"""Environments for learning, on the referee's own engine. docs/authors/training.md is the guide."""

try:
    from arena.env.aec import env
    from arena.env.batch import BatchEnv, Step
    from arena.env.gym import GymEnv
except ModuleNotFoundError as error:
    cure = """In gin-arena's folder, run: pip install '.[train]'"""
    raise ModuleNotFoundError(f"arena.env needs {error.name}. {cure}", name=error.name) from None

__all__ = ["BatchEnv", "GymEnv", "Step", "env"]
