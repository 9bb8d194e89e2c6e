"""A bot from folder to process: manifest, intake, build, sandbox."""
