"""Review: which moves cost a bot, by the engine's judgement. docs/authors/review.md is the guide."""
