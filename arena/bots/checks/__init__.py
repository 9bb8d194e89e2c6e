"""The checks of `arena check` and `arena submit`: a bot is put through every kind of decision."""
